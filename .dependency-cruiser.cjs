/** Top to bottom. A layer imports only from those after it. */
const layers = [
  "cli",
  "web",
  "loops",
  "ratchet",
  "scoring",
  "engine",
  "agents",
  "checks",
  "workspace",
  "skills",
  "workflow",
  "requirements",
  "evidence",
  "memory",
  "transcripts",
  "schedule",
  "config",
  "system",
];

module.exports = {
  forbidden: [
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      // The table of commands loads each lazily, long after it has been evaluated itself.
      to: { circular: true, viaOnly: { dependencyTypesNot: ["dynamic-import"] } },
    },
    ...layers.slice(1).map((layer, index) => ({
      name: `${layer}-imports-downwards`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(0, index + 1).join("|")})/` },
    })),
    {
      name: "page-runs-in-a-browser",
      severity: "error",
      from: { path: "^src/web/page/" },
      to: { path: "^src/", pathNot: "^src/web/page/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "loops-stand-alone",
      severity: "error",
      from: { path: "^src/loops/([^/]+)/" },
      to: { path: "^src/loops/", pathNot: "^src/loops/$1/" },
    },
    {
      name: "loops-are-policy-only",
      severity: "error",
      from: { path: "^src/loops/" },
      to: { path: "^(child_process|src/system/process|src/workspace/git)" },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
