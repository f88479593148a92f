const bedrock = (url) => ({
  ANTHROPIC_API_KEY: undefined,
  CLAUDE_CODE_USE_BEDROCK: "1",
  ANTHROPIC_BEDROCK_BASE_URL: url,
  AWS_BEARER_TOKEN_BEDROCK: "dummy",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ENDPOINT_URL: url,
  AWS_REGION: "us-east-1",
});

const vertex = (url) => ({
  ANTHROPIC_API_KEY: undefined,
  CLAUDE_CODE_USE_VERTEX: "1",
  CLAUDE_CODE_SKIP_VERTEX_AUTH: "1",
  METADATA_SERVER_DETECTION: "none",
  CLOUD_ML_REGION: "global",
  ANTHROPIC_VERTEX_PROJECT_ID: "ours",
  ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
});

const PROFILE = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/ours";

/** By agent: clouds that have one model only, with the variables that put a scripted model in their place. */
export const CLOUDS = {
  claude: [
    { cloud: "Bedrock", pinned: "us.anthropic.claude-sonnet-4-5-20250929-v1:0", variables: bedrock },
    { cloud: "a Bedrock profile", pinned: PROFILE, variables: bedrock },
    { cloud: "Vertex AI", pinned: "claude-sonnet-4-5", variables: vertex },
  ],
};
