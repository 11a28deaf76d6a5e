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

test("one that the command lacks is refused", async () => {
  const root = await createProject();
  const before = snapshot(root);
  const { exitCode, output } = await cli(["--transport", "http", "add", "tool", "later"], root);
  expect([exitCode, snapshot(root)]).toEqual([2, before]);
  expect(output).toContain("add has no option --transport");
});
