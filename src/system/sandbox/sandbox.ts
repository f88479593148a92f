import { existsSync, realpathSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import which from "which";
import { isWithin } from "../files.ts";
import { temporaryFolder } from "../scratch.ts";
import { isSecretName } from "../secret-names.ts";
import { type Denial, denialsIn } from "./denials.ts";
import type { Grants, Mechanism } from "./mechanism.ts";
import { temporaryVariables } from "./temporary.ts";

/** What a sandbox allows. Paths are absolute, and need not exist. */
export interface SandboxRules extends Grants {
  /** The names of secret variables that are passed on all the same. */
  passEnv: (string | RegExp)[];
  /** Variables, besides the usual ones, that are to name the process's temporary folder. */
  temporaryEnv: string[];
}

interface Confined {
  command: string[];
  env: NodeJS.ProcessEnv;
  /** For when the process and all that it started are gone. */
  release(): void;
}

const NO_RULES: SandboxRules = {
  ...{ writable: [], shared: [], whole: [], readOnly: [], settings: [], hidden: [], readable: [] },
  ...{ passEnv: [], temporaryEnv: [] },
};

/** They lead to services that would act outside the sandbox. */
const SOCKET_VARIABLES = ["SSH_AUTH_SOCK", "GPG_AGENT_INFO", "DOCKER_HOST", "DBUS_SESSION_BUS_ADDRESS"];

/** Confines what an agent controls. Each process gets one that adds its own folder to the run's. */
export class Sandbox {
  constructor(
    private readonly mechanism: Mechanism,
    private readonly onDenial: (denial: Denial) => void,
    private readonly rules: SandboxRules = NO_RULES,
  ) {}

  get name(): string {
    return this.mechanism.name;
  }

  with(more: Partial<SandboxRules>): Sandbox {
    const rules = { ...this.rules };
    for (const key of Object.keys(more) as (keyof SandboxRules)[]) {
      Object.assign(rules, { [key]: [...rules[key], ...(more[key] ?? [])] });
    }
    return new Sandbox(this.mechanism, this.onDenial, rules);
  }

  /** The mechanism with none of these rules, and so with nothing that may be written. */
  get bare(): Sandbox {
    return new Sandbox(this.mechanism, this.onDenial);
  }

  withholds(variable: string): boolean {
    const isPassed = (name: string | RegExp): boolean =>
      typeof name === "string" ? name === variable : name.test(variable);
    return (isSecretName(variable) || SOCKET_VARIABLES.includes(variable)) && !this.rules.passEnv.some(isPassed);
  }

  environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return Object.fromEntries(Object.entries(env).filter(([name]) => !this.withholds(name)));
  }

  /** For an agent's own sandbox, which can make no exception below what it hides. */
  get hidden(): string[] {
    const { hidden, writable, readable } = this.grants();
    return hidden.filter((path) => ![...writable, ...readable].some((allowed) => isWithin(path, allowed)));
  }

  /** Whether a folder that has to be open whole holds something that should not be. */
  get hasGap(): boolean {
    if (this.mechanism.canExclude) return false;
    const { whole, hidden, readOnly } = this.grants();
    return whole.some((folder) => [...hidden, ...readOnly].some((path) => isWithin(folder, path)));
  }

  /** How to start a command in it. */
  confine(command: readonly string[] | string, cwd: string, given: NodeJS.ProcessEnv): Confined {
    const words = typeof command === "string" ? ["/bin/sh", "-c", command] : [...command];
    const [program = ""] = words;
    // It fails to start, as it would unconfined. The wrapper would start, and only exit.
    if (!canStart(program, cwd, given)) return { command: [`/dev/missing/${program}`], env: {}, release() {} };
    const temporary = temporaryFolder();
    const env = this.environment(given);
    Object.assign(env, temporaryVariables(temporary.path, given, this.rules.temporaryEnv));
    const wrapped = this.mechanism.wrap(words, this.with({ writable: [temporary.path] }).grants());
    return {
      command: wrapped.command,
      env,
      release() {
        wrapped.release();
        temporary.remove();
      },
    };
  }

  /** Tells the person of whatever a failure's output shows to have been denied. */
  explain(output: string): Denial[] {
    const denials = denialsIn(output, () => this.grants());
    for (const denial of denials) this.onDenial(denial);
    return denials;
  }

  /** Looked up for each process, since files come and go while a run lasts. */
  private grants(): Grants {
    const real = (paths: string[]): string[] => [
      ...new Set([...new Set(paths)].filter(existsSync).map((path) => realpathSync.native(path))),
    ];
    const { rules } = this;
    const [writable, readable] = [real(rules.writable), real(rules.readable)];
    const isOpened = (path: string): boolean => [...writable, ...readable].some((allowed) => isWithin(allowed, path));
    const hidden = real(rules.hidden).filter((path) => !isOpened(path));
    return {
      writable,
      readable,
      hidden,
      shared: real(rules.shared),
      whole: real(rules.whole),
      readOnly: real(rules.readOnly),
      settings: rules.settings,
    };
  }
}

function canStart(program: string, cwd: string, { PATH = "/usr/bin:/bin" }: NodeJS.ProcessEnv): boolean {
  const path = PATH.split(delimiter)
    .map((folder) => resolve(cwd, folder))
    .join(delimiter);
  return which.sync(program.includes("/") ? resolve(cwd, program) : program, { nothrow: true, path }) !== null;
}
