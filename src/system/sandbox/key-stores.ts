import { homedir } from "node:os";
import { join } from "node:path";

/** A package manager's own file, such as `.npmrc`, is not among these: it also says where packages come from. */
const IN_HOME = [
  ...[".ssh", ".gnupg", ".netrc", ".git-credentials", ".pgpass", ".my.cnf", ".password-store", ".vault-token"],
  ...[".aws", ".azure", ".kube", ".oci", ".boto", ".s3cfg", ".fly", ".wrangler", ".docker/config.json"],
  ...[".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".pypirc", ".gem/credentials"],
  ...[".cargo/credentials", ".cargo/credentials.toml", ".cache/huggingface/token", ".local/share/keyrings"],
  ...[".bash_history", ".zsh_history", ".local/share/fish/fish_history", ".local/share/kwalletd"],
  ...[".mozilla", ".thunderbird", "snap/firefox", "snap/chromium", ".var/app"],
  ...["Library/Cookies", "Library/Safari"],
  ...["Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware", "Firefox", "Arc"].map(
    (browser) => `Library/Application Support/${browser}`,
  ),
];

const IN_CONFIG = [
  ...["gh", "hub", "glab-cli", "github-copilot", "git/credentials", "gcloud", "doctl", "op", "rclone", "sops"],
  ...[
    "google-chrome",
    "google-chrome-beta",
    "chromium",
    "microsoft-edge",
    "BraveSoftware",
    "vivaldi",
    "opera",
    "mozilla",
  ],
];

/** Variables that move one of them. */
const PLACES = [
  ...["GH_CONFIG_DIR", "GNUPGHOME", "KUBECONFIG", "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG"],
  ...["AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS"],
];

/** Where people usually keep keys and logins. */
export function keyStores(configHome: string): string[] {
  return [
    ...IN_HOME.map((path) => join(homedir(), path)),
    ...IN_CONFIG.map((path) => join(configHome, path)),
    ...PLACES.flatMap((name) => process.env[name] || []),
  ];
}
