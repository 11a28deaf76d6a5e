// Projects exactly as a release made them, by path. Every later release must upgrade them, so a
// fixture is never regenerated: a new format gets a new one.
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cachedEnvironment } from "../../scripts/python-cache.ts";
import { readJson, readText, repository, scratch, writeFiles } from "../support/cli.ts";
import { expectCli, expectHealthyPython } from "../support/python.ts";
import { expectHealthy } from "../support/server.ts";

const fixtures = join(repository, "test/fixtures/released");

test.each(readdirSync(fixtures))(
  "%s upgrades, keeps the user's files and passes its checks",
  async (fixture) => {
    const files: Record<string, string> = readJson(fixtures, fixture);
    const isPython = "pyproject.toml" in files;
    const parent = scratch();
    const project = join(parent, "app");
    writeFiles(project, { ...files, ".gitignore": `# Mine\nnotes/\n\n${files[".gitignore"]}` });
    symlinkSync(join(repository, "node_modules"), join(parent, "node_modules"), "junction");
    if (isPython) symlinkSync(await cachedEnvironment(), join(project, ".venv"), "junction");

    await expectCli(
      project,
      "upgrade",
      "--no-install",
      "--transport",
      "both",
      "--revision",
      "both",
    );
    await expectCli(project, "add", "tool", "later(words): Added by a later release");

    const own = Object.keys(files).filter((path) => /\/(tools|resources|prompts)\//.test(path));
    expect(own.length).toBeGreaterThan(5);
    for (const path of own) expect(readText(project, path)).toBe(files[path]);
    expect(readText(project, ".gitignore")).toContain("notes/");
    await (isPython ? expectHealthyPython : expectHealthy)(project);
  },
);
