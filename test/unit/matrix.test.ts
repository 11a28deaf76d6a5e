// Every combination of options, rendered in memory.
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import * as prettier from "prettier";
import { expect, test } from "vitest";
import { choices } from "../../src/blueprint/choices.ts";
import { completeProject } from "../../src/blueprint/project.ts";
import { parseSignature } from "../../src/sources/signature/index.ts";
import { generate } from "../../src/workflows/generate.ts";

const partSets = choices.with.reduce((sets, part) => sets.flatMap((set) => [set, [...set, part]]), [
  [],
] as any[][]);
const matrix = choices.transport.flatMap((transport) =>
  choices.revision.flatMap((revision) =>
    choices.auth.flatMap((auth) =>
      partSets
        .filter((parts) => transport !== "stdio" || (auth === "none" && !parts.includes("redis")))
        .map((parts) => ({ transport, revision, auth, with: parts })),
    ),
  ),
);

async function render(options: object, entries: any[] = []) {
  const { files } = await generate({
    project: completeProject({ name: "app", ...options }),
    entries,
    notices: [],
  });
  return new Map(files.map((file) => [file.path, file.content]));
}

test("each import and script finds its file or package, and all code is already formatted", async () => {
  const distinct = new Map<string, string>();
  const faults = new Set<string>();
  for (const [index, options] of matrix.entries()) {
    const files = await render({
      ...options,
      example: choices.example[index % choices.example.length],
    });
    const { scripts, dependencies, devDependencies } = JSON.parse(files.get("package.json")!);
    for (const [script] of Object.values(scripts)
      .join(" ")
      .matchAll(/scripts\/[\w/-]+\.ts/g)) {
      if (!files.has(script)) faults.add(`no ${script}`);
    }
    for (const [path, content] of files) {
      if (/\.(ts|ya?ml)$|^(package|tsconfig)\.json/.test(path)) distinct.set(content, path);
      if (!path.endsWith(".ts")) continue;
      for (const [, name] of content.matchAll(
        /(?:^import |^(?:import|export|\}) .*from |^\} from |await import\()"([^"]+)"/gm,
      )) {
        const found = name.startsWith(".")
          ? files.has(posix.join(posix.dirname(path), name))
          : isBuiltin(name) ||
            /^(@[^/]+\/)?[^/]+/.exec(name)![0] in { ...dependencies, ...devDependencies };
        if (!found) faults.add(`${path} imports ${name}`);
      }
    }
  }
  for (const [content, filepath] of distinct) {
    if (!(await prettier.check(content, { filepath, printWidth: 100 })))
      faults.add(`${filepath} is not formatted`);
  }
  expect([...faults]).toEqual([]);
  expect(matrix.length).toBe(624);
});

test("a project holds only the glue that its transport and revision need", async () => {
  for (const options of matrix.filter((row) => row.with.length === 0 && row.auth === "none")) {
    const { transport, revision } = options;
    const files = await render(options);
    const glue = [...files].flatMap(([path, text]) => (path.startsWith("src/") ? text : [])).join();
    expect({
      ...options,
      legacy: glue.includes("adaptToLegacy"),
      perRequest: glue.includes("offerForRequest"),
      hangUp: glue.includes("cancelOnHangUp"),
    }).toEqual({
      ...options,
      legacy: revision !== "2026-07-28",
      perRequest: transport !== "stdio" && revision !== "2025-11-25",
      hangUp: transport !== "stdio" && revision !== "2026-07-28",
    });
  }
});

test("an entry's files are the same bytes under every revision and transport, and stdio has no HTTP", async () => {
  const entries = [
    parseSignature("tool", "a(b) -> (c) [confirm]", ""),
    parseSignature("resource", "a://{b} [watch]", ""),
  ];
  const versions = new Set<string>();
  for (const options of matrix.filter((row) => row.with.length === 0)) {
    const files = await render(options, entries);
    const own = [...files].filter(([path]) => /\/(tools|resources)\//.test(path));
    expect(own).toHaveLength(4);
    versions.add(JSON.stringify(own));
    expect([...files.keys()].some((path) => path.includes("http"))).toBe(
      options.transport !== "stdio",
    );
  }
  expect(versions.size).toBe(1);
});
