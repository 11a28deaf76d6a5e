// Whole outputs, kept readable in test/golden. `npm test -- --update` rewrites them.
import { expect, test } from "vitest";
import { createProject, snapshot } from "../support/cli.ts";

const projects = {
  issues: [
    ["--description", "Tracks issues"],
    ["--env", "API_KEY"],
    ["--env", "REGION?"],
    [
      "--tool",
      'create_issue(title "One line", labels?:string[], state:open|closed = open) -> (number:integer, url:url) [writes]: Open an issue',
    ],
    ["--tool", "purge(before:date) [destructive, confirm, progress]: Delete old issues"],
    ["--resource", "issues://{id:integer} [application/json, watch]: One issue"],
    ["--resource", "issues://logo [image/png]"],
    ["--prompt", "triage(id, tone?:kind|blunt): Sort an issue"],
  ].flat(),
  "http-only": [
    "--transport",
    "http",
    "--revision",
    "2026-07-28",
    "--pm",
    "pnpm",
    "--tool",
    "ping",
  ],
};

/** Files that are copied unchanged from templates/ are shown by name only. */
const varies =
  /^(src|test)\/(tools|resources|prompts)\/|^src\/(server|settings)|^scripts\/project|^(README|AGENTS|package|mcp-manifest|\.env)/;

test.each(Object.entries(projects))("%s", async (name, flags) => {
  const files = Object.entries(snapshot(await createProject(...flags)));
  const text = files
    .map(([path, content]) => `=== ${path}\n${varies.test(path) ? `${content}\n` : ""}`)
    .join("");
  await expect(text).toMatchFileSnapshot(`../golden/${name}.txt`);
});
