/** Words that make a name a secret's wherever they stand in it. A plural counts things, as in `MAX_TOKENS`. */
const ANYWHERE =
  /(SECRETS?|PASSW(OR)?D|PASSPHRASE|TOKEN|CREDENTIALS?|(API|ACCESS|PRIVATE|SIGNING)_?KEY|WEBHOOK)(?![A-Z])/;
/** Words that do so only at its end: `GIT_CONFIG_KEY_0` and `PASS_THROUGH` hold none. */
const AT_THE_END = /(_(KEY|PASS|PWD?|PAT|DSN|AUTH|COOKIE|JWT|CONNECTION_STRING)|^(KEY|PASS|SSHPASS))$/;

/** Whether a variable of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const upper = name.toUpperCase();
  return ANYWHERE.test(upper) || AT_THE_END.test(upper);
}
