import { expect, test } from "vitest";
import { cli, createProject, snapshot } from "../support/cli.ts";

test.for([
  ["remove", "tool", "convert_time"],
  ["add", "tool", "later"],
  ["upgrade", "--transport", "http"],
  ["connect", "cursor"],
])("options before %s count as if they came after it", async (command) => {
  const root = await createProject();
  const before = snapshot(root);
  const { stdout } = await cli(["--dry-run", "--json", "--yes", "--no-git", ...command], root);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, dryRun: true });
  expect(snapshot(root)).toEqual(before);
});

test("a repeatable option may stand on both sides", async () => {
  const args = ["--with", "ci", "upgrade", "--with", "docker", "--json"];
  const { stdout } = await cli(args, await createProject());
  expect(JSON.parse(stdout).project.with.toSorted()).toEqual(["ci", "docker"]);
});

test("one that the command lacks is named, and a script that gives it goes on working", async () => {
  const args = ["--transport", "http", "add", "tool", "later", "--json"];
  const { exitCode, stdout, stderr } = await cli(args, await createProject());
  expect([exitCode, JSON.parse(stdout).added.length]).toEqual([0, 1]);
  expect(stderr).toContain("add has no option --transport, so it is ignored");
});
