import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, createProject, readText, script, writeFiles } from "../support/cli.ts";

const MANIFEST = "mcp-manifest.json";

function edit(project: string, path: string, from: string | RegExp, to: string): void {
  const text = readText(project, path);
  expect(text).toMatch(from);
  writeFiles(project, { [path]: text.replace(from, to) });
}

test.concurrent.each([
  ["both", "stdio"],
  ["2025-11-25", "http"],
])("it reports drift, then writes what the script writes (%s, %s)", async (revision, transport) => {
  const project = await createProject(
    ...`--revision ${revision} --transport ${transport} --env KEY --tool gone --tool`.split(" "),
    "weigh(unit:kg|lb) -> (weight:number): Weigh it",
  );
  const created = readText(project, MANIFEST);
  rmSync(join(project, "src/tools/gone.ts"));
  edit(project, "src/tools/weigh.ts", ', "lb"', "");
  // The SDK's client drops an annotation that it does not know, and so must both writers.
  edit(project, "src/tools/weigh.ts", '"Weigh it",', '"Weigh a crate", annotations: { odd: 1 },');

  const checked = await cli(["manifest", "--check"], join(project, "src"));
  expect(checked.exitCode).toBe(1);
  expect(checked.stdout).toContain("tool gone\n  BREAKING removed");
  expect(checked.stdout).toContain("description changed\n    - Weigh it\n    + Weigh a crate");
  expect(checked.stdout).toContain('BREAKING argument unit: enum narrowed, without "lb"');
  expect(readText(project, MANIFEST)).toBe(created);

  expect(JSON.parse((await cli(["manifest", "--json"], project)).stdout)).toMatchObject({
    ok: true,
    current: false,
    breaking: 2,
    files: [{ path: MANIFEST, status: "update" }],
  });
  const written = readText(project, MANIFEST);
  rmSync(join(project, MANIFEST));
  expect((await script(project, "manifest")).exitCode).toBe(0);
  expect(readText(project, MANIFEST)).toBe(written);
});

test.concurrent(
  "a manifest with CRLF is current, and one with a conflict is replaced",
  async () => {
    const project = await createProject();
    const created = readText(project, MANIFEST);
    writeFiles(project, { [MANIFEST]: `\uFEFF${created.replaceAll("\n", "\r\n")}` });
    expect(await cli(["manifest", "--check"], project)).toMatchObject({ exitCode: 0 });

    writeFiles(project, { [MANIFEST]: "<<<<<<< HEAD\n" });
    const dry = await cli(["manifest", "--dry-run"], project);
    expect([dry.exitCode, dry.stdout]).toEqual([0, expect.stringContaining("not valid JSON")]);
    expect(readText(project, MANIFEST)).toBe("<<<<<<< HEAD\n");
    await cli(["manifest"], project);
    expect(readText(project, MANIFEST)).toBe(created);
  },
);

test.concurrent.each([
  ['throw new Error("no database");', "30", "no database"],
  ["setInterval(() => {}, 99); await new Promise(() => {});", "0.5", "no answer within 0.5 s"],
  ["const = ;", "30", "does not build"],
])("after %s the old manifest stays", async (code, timeout, reason) => {
  const project = await createProject();
  const created = readText(project, MANIFEST);
  edit(project, "src/tools/convert-time.ts", /$/, code);
  const { exitCode, stderr } = await cli(["manifest", "--timeout", timeout], project);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(reason)]);
  expect(readText(project, MANIFEST)).toBe(created);
});

test.concurrent(
  "the files for publishing follow, and names that disagree are reported",
  async () => {
    const project = await createProject("--with", "publish");
    edit(project, "package.json", '"version": "0.1.0"', '"version": "0.2.0"');
    const checked = await cli(["manifest", "--check"], project);
    expect(checked.exitCode).toBe(1);
    expect(checked.stdout).toMatch(/update {2}server\.json \(.*changed version/);
    await cli(["manifest"], project);
    expect((await script(project, "manifest", "--check")).exitCode).toBe(0);

    edit(project, "package.json", /"mcpName": "[^"]*"/, '"mcpName": "com.example/other"');
    const { exitCode, output } = await cli(["manifest", "--check"], project);
    expect([exitCode, output]).toEqual([1, expect.stringContaining("server.json (changed name)")]);
  },
);
