const GENERATED_NAME =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+(\.(lock|map|snap|min\.js|min\.css|pb\.go)|_pb2\.py))$/;
const GENERATED_FOLDER = /(^|\/)(node_modules|vendor|dist|__generated__)\//;
const GENERATED_HEADER = /^\W*(@generated\b|.*\b(auto-?)?generated\b.*\bdo not (edit|modify)\b)/im;

export function hasGeneratedName(path: string): boolean {
  return GENERATED_NAME.test(path) || GENERATED_FOLDER.test(path);
}

/** Whether one of the first lines says that a tool wrote the file. */
export function hasGeneratedHeader(text: string): boolean {
  return GENERATED_HEADER.test(text.slice(0, 400).split("\n", 4).join("\n"));
}
