/** What one process may reach. Every path is real, with no link in it. Anything else may be read and not written. */
export interface Grants {
  /** With all that is below them, whatever else is said of that. */
  writable: string[];
  /** Folders that may be written, apart from what is `hidden` or `readOnly` in them. */
  shared: string[];
  /** Those of the shared ones in which new files must be made, even where that opens all that is in them. */
  whole: string[];
  readOnly: string[];
  /** Files in a shared folder that are kept from writes if that leaves the folder fit for use. */
  settings: string[];
  hidden: string[];
  /** Exceptions below what is hidden. */
  readable: string[];
}

/** A system's way to confine a process and all that it starts. */
export interface Mechanism {
  name: string;
  /** Whether it can keep out a path in a folder in which new files may be made. */
  canExclude: boolean;
  /** Why it cannot be used on this machine, if it cannot. */
  problem(): string | undefined;
  /** `release` is for when the process has ended. */
  wrap(command: string[], grants: Grants): { command: string[]; release(): void };
}
