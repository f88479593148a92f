# Reviews each pull request, and shows the findings on its lines. Copy it to .github/workflows/, then set
# the secret ANTHROPIC_API_KEY, and the variable PAWL_REPOSITORY to the OWNER/NAME of pawl's repository.
name: pawl review

on: pull_request

permissions:
  actions: read
  contents: read
  security-events: write

concurrency:
  group: pawl-review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    # A fork's pull request gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.PAWL_REPOSITORY }}
          path: pawl
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Install pawl and the agent
        working-directory: pawl
        run: |
          npm ci
          npm run build
          npm install --global . @anthropic-ai/claude-code

      # Exits 1 while a critical or major finding is open, which fails the job.
      - name: Review
        working-directory: project
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: ${{ github.event.pull_request.base.sha }}
        run: pawl review --diff "$BASE" --no-fix --sarif ../review.sarif --max-time 20m

      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('review.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: review.sarif
          checkout_path: project
          category: pawl
