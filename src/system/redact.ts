import { guessesIn, literalsIn, type SecretSpan, tokensIn } from "./secret-shapes.ts";
import { occurrencesOf, partsOf, type Secret, secretsAmong, spellingsOf } from "./secret-values.ts";

export const MASK = "[redacted]";

/** Finds and masks the secrets that pawl knows, and those that a text gives away by itself. */
export class Secrets {
  private readonly spellings: Secret[];

  constructor(private readonly known: readonly Secret[]) {
    this.spellings = known.flatMap(spellingsOf);
  }

  /** For where there is no project. `knownSecrets` also knows those of a project's files and agents. */
  static ofEnvironment(): Secrets {
    return new Secrets(secretsAmong(Object.entries(process.env)));
  }

  /** What is a secret beyond doubt, in order: known values, and tokens of well-known formats. Fit for scanning code. */
  find(text: string): (Secret & SecretSpan)[] {
    return merged(this.certain(text)).map((span) => ({ ...span, value: text.slice(span.start, span.end) }));
  }

  /** Also masks what an excerpt has left of a secret, and literal passwords. What stands in `spared` stays. */
  mask(text: string, spared = ""): string {
    const isSpared = ({ start, end }: SecretSpan): boolean => spared.includes(text.slice(start, end));
    return masked(
      text,
      this.likely(text).filter((span) => !isSpared(span)),
    );
  }

  /** A copy of JSON data with its strings masked. Code stays code. */
  maskData<Data>(data: Data): Data {
    return mapStrings(data, (text) => this.mask(text));
  }

  /** The same for logs and shell commands, where it also takes whatever follows a telling name. */
  maskLogs<Data>(data: Data): Data {
    // A value that one text shows to be a secret may stand in another without the name that gave it away.
    const shown = new Set<string>();
    mapStrings(data, (text) => {
      for (const { start, end } of [...literalsIn(text), ...guessesIn(text)])
        shown.add(text.slice(start, end).replace(/^\\?["']|\\?["']$/g, ""));
      return text;
    });
    const values = [...shown].filter((value) => /^(?=.*\d)(?=.*[a-z])\w[\w+/=-]{11,}$/i.test(value));
    const all = new Secrets([...this.known, ...values.map((value) => ({ name: "a password", value }))]);
    return mapStrings(data, (text) => masked(text, [...all.likely(text), ...guessesIn(text)]));
  }

  private certain(text: string): SecretSpan[] {
    return [...this.spellings.flatMap((secret) => occurrencesOf(secret, text)), ...tokensIn(text)];
  }

  private likely(text: string): SecretSpan[] {
    return [...this.certain(text), ...this.spellings.flatMap((secret) => partsOf(secret, text)), ...literalsIn(text)];
  }
}

/** `maskLogs` with the secrets of the environment. */
export async function redact<Data>(data: Data): Promise<Data> {
  return Secrets.ofEnvironment().maskLogs(data);
}

function masked(text: string, spans: SecretSpan[]): string {
  let from = 0;
  let result = "";
  for (const { start, end } of merged(spans)) {
    result += text.slice(from, start) + MASK;
    from = end;
  }
  return result + text.slice(from);
}

function merged(spans: SecretSpan[]): SecretSpan[] {
  const apart: SecretSpan[] = [];
  for (const span of spans.sort((one, other) => one.start - other.start)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else apart.push({ ...span });
  }
  return apart;
}

function mapStrings<Data>(data: Data, change: (text: string) => string): Data {
  const json = JSON.stringify(data, (_, value: unknown) => (typeof value === "string" ? change(value) : value));
  return json === undefined ? data : JSON.parse(json);
}
