import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { html, raw } from "hono/html";
import type { Preamble } from "./views.ts";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#3d4fd1"/><path d="M4.5 17.5v-3l5-4v3l5-5.5v3.5l5-6v12z" fill="#fff"/></svg>`;

/** The whole page in one text. Its policy lets nothing run, and nothing load, but what is written here. */
export function documentOf(preamble: Preamble, withoutScripts = "The dashboard needs JavaScript."): string {
  // The build puts them beside this file.
  const [script = "", style = ""] = ["page.js", "page.css"].map((name) =>
    readFileSync(new URL(name, import.meta.url), "utf8"),
  );
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    `connect-src ${preamble.shared ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${preamble.project} · pawl</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${raw(style)}</style>
</head>
<body>
<noscript><pre>${withoutScripts}</pre></noscript>
<script type="application/json" id="preamble">${raw(embeddable(preamble))}</script>
<script type="module">${raw(script)}</script>
</body>
</html>
`.toString();
}

/** JSON that cannot end the element that holds it. */
export function embeddable(data: unknown): string {
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
