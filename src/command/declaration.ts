import type { Loop } from "../engine/run.ts";
import type { Result } from "../engine/views/result.ts";
import type { Aftermath } from "./aftermath.ts";
import type { Demo } from "./demo.ts";
import type { FlagTable, OptionsOf } from "./flags.ts";
import type { CommandRequest, Prepared } from "./request.ts";
import type { Offer } from "./values.ts";

/** All that is known of a command before its code is loaded. `--help` loads every one, so it is plain data. */
export interface Declaration<Flags extends FlagTable = FlagTable> {
  name: string;
  args?: ArgumentSpec[];
  summary: string;
  example: string;
  flags: Flags;
}

export interface ArgumentSpec {
  /** What `--help` calls it. */
  label: string;
  isRequired?: true;
  /** It takes all the words that are left. */
  isList?: true;
  offer?: Offer;
}

/** A command whose code says what is to be done, and leaves it to the command line or the library to do it. */
export interface PreparedCommand<Flags extends FlagTable = FlagTable> extends Declaration<Flags> {
  loadPrepare(): Promise<{ prepare(request: CommandRequest<OptionsOf<Flags>>): Promise<Prepared> }>;
}

/** A built-in loop. Its library function takes `Args` and then the options, and resolves to `LoopResult`. */
export interface LoopCommand<
  Flags extends FlagTable = FlagTable,
  Args extends unknown[] = unknown[],
  LoopResult extends Result = Result,
> extends PreparedCommand<Flags> {
  /** Its place wherever loops are listed. */
  rank: number;
  /** The names that it adds to those which `roles:` in pawl.yaml may cast. */
  roles: string[];
  /** Whether `pawl steer` can reach it. It can, unless this is false. */
  takesNotes?: false;
  /** For `/pawl-NAME` inside an agent. */
  inAgent: {
    /** Completes "Have pawl …", where the summary does not. */
    job?: string;
    /** What to type after it. */
    hint: string;
    /** How to get from the person's request to the arguments. */
    advice: string;
  };
  furtherCommands?: FurtherCommand[];
  loadLoop(): Promise<Loop<never>>;
  loadDemo?(): Promise<{ demo: Demo<Flags> }>;
  loadAftermath?(): Promise<{ aftermath: Aftermath }>;
  /** Never set: it carries the types. */
  signature?: [Args, LoopResult];
}

/** A command that comes with a loop, such as `pawl lessons`. The library has no function for it. */
export interface FurtherCommand<Flags extends FlagTable = FlagTable> extends PreparedCommand<Flags> {
  /** `template` is Liquid, over the person's `request`. */
  inAgent?: { description: string; hint: string; template: string };
}
