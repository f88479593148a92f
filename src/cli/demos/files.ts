import { fileURLToPath } from "node:url";

/** Beside `dist/`, in a checkout and in the package alike. */
export const DEMO_FILES = fileURLToPath(new URL("../demo/", import.meta.url));
