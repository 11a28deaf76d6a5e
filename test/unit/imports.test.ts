// Data goes one way, and so do imports: see docs/architecture.md.
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { repository, snapshot } from "../support/cli.ts";

const belowProject = [
  "blueprint",
  "inspect",
  "sources",
  "targets",
  "plan",
  "check",
  "connect",
  "write",
];
const mayImport: Record<string, string[]> = {
  blueprint: [],
  inspect: ["blueprint"],
  sources: ["blueprint", "inspect"],
  targets: ["blueprint"],
  plan: ["blueprint"],
  check: ["blueprint"],
  connect: ["blueprint"],
  write: ["blueprint", "plan"],
  project: belowProject,
  workflows: [...belowProject, "project"],
  commands: ["blueprint", "sources", "plan", "check", "connect", "workflows"],
  "cli.ts": ["blueprint", "commands"],
};

const sources = Object.entries(snapshot(join(repository, "src")));

/** What a file loads at run time. Types are erased, so importing one creates no dependency. */
function importsOf(text: string): string[] {
  const found = text.matchAll(
    /^(?:import|export) (?!type )[^;]*?from "([^"]+)"|(?<!typeof )import\("([^"]+)"\)/gm,
  );
  return [...found].map((match) => match[1] ?? match[2]);
}

test("each layer imports only the layers below it", () => {
  const edges = sources.flatMap(([path, text]) =>
    importsOf(text)
      .filter((name) => name.startsWith("."))
      .map((name) => [path, posix.join(posix.dirname(path), name)])
      .filter(([, target]) => !target.startsWith("..")),
  );
  const backwards = edges.filter((edge) => {
    const [from, to] = edge.map((path) => path.split("/")[0]);
    const crossesLanguages = /^targets\/(\w+)\/.* targets\/(?!\1\/)\w+\//.test(edge.join(" "));
    return crossesLanguages || (from !== to && !mayImport[from].includes(to));
  });
  expect(edges.length).toBeGreaterThan(100);
  expect(backwards).toEqual([]);
});

test("nothing outside the targets asks which language a project is in", () => {
  const asking = sources.filter(
    ([path, text]) => !path.startsWith("targets/") && /[!=]== "(python|typescript)"/.test(text),
  );
  expect(asking.map(([path]) => path)).toEqual([]);
});
