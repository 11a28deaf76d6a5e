import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, createProject, readText, scratch, writeFiles } from "../support/cli.ts";
import { goodTool, scriptedServer } from "../support/scripted.ts";

function checkFile(content: unknown, ...flags: string[]) {
  const folder = scratch();
  const text = typeof content === "string" ? content : JSON.stringify(content);
  writeFiles(folder, { "listing.json": text });
  return cli(["check", "listing.json", ...flags], folder);
}
const reportOf = ({ stdout }: { stdout: string }) => JSON.parse(stdout);
const rulesIn = (result: { stdout: string }) =>
  reportOf(result).findings.map(({ rule, name }: any) => `${rule} ${name}`);

describe.concurrent("a saved listing", () => {
  test("an error fails, and says what, where, for whom and how to fix it", async () => {
    const inputSchema = { type: "object", properties: { a: { type: "array", description: "A" } } };
    const result = await checkFile([goodTool({ inputSchema })], "--json");
    expect(result.exitCode).toBe(1);
    expect(reportOf(result)).toEqual({
      ok: false,
      server: { tools: 1, resources: 0, prompts: 0 },
      errors: 1,
      warnings: 0,
      switchedOff: 0,
      findings: [
        {
          rule: "array-items",
          severity: "error",
          kind: "tool",
          name: "weigh_crate",
          path: "inputSchema.properties.a",
          message: "is an array without items",
          hosts: ["VS Code"],
          fix: expect.stringContaining("items"),
        },
      ],
      tokens: { total: 51, tools: [{ name: "weigh_crate", tokens: 51 }] },
      notices: [],
    });
  });

  test("a warning fails only with --strict, unless it is off", async () => {
    const tools = [goodTool({ name: "search", outputSchema: null })];
    const saved = { jsonrpc: "2.0", id: 1, result: { tools } };
    expect((await checkFile(saved)).exitCode).toBe(0);
    expect((await checkFile(saved, "--strict")).exitCode).toBe(1);
    expect((await checkFile(saved, "--strict", "--off", "Generic-Name")).exitCode).toBe(0);
  });

  test("repeats are grouped, and a name cannot drive the terminal", async () => {
    const names = ["\u001B[2J", ...[1, 2, 3, 4, 5, 6].map((n) => `a.${n}`)];
    const tools = names.map((name) => goodTool({ name }));
    const { stdout } = await checkFile({ tools });
    expect(stdout).toContain('a.1, a.2, a.3, a.4 and 2 more: name holds "."');
    expect(stdout).not.toContain("\u001B");
    expect((await checkFile({ tools }, "--all")).stdout).toContain("a.5, a.6: name holds");
  });

  test.each([
    ['{"tools": [', [], "listing.json:1"],
    [{ name: "a-package", scripts: {} }, [], "not a listing"],
    [{ Tools: [], prompts: [] }, [], 'Did you mean "tools"'],
    [{ tools: {} }, [], "must be a list"],
    [{ tools: ["greet(who)"] }, [], "signature"],
    [{ format: 2, tools: [] }, [], "newer release"],
    [[], ["--off", "generic-nam"], 'Did you mean "generic-name"'],
    [[], ["--server", "node"], "not both"],
    [[], ["--timeout", "soon"], "seconds"],
  ])("%j %j is refused", async (content, flags, reason) => {
    const { exitCode, stderr } = await checkFile(content, ...flags);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(reason)]);
  });
});

describe.concurrent("a running server", () => {
  const checkServer = (options: object) =>
    cli(["check", "--json", "--server", scriptedServer(options).commandLine], scratch());

  test("noise and a list that the SDK would refuse are findings", async () => {
    const result = await checkServer({ banner: "Hi\n", tools: [goodTool({ inputSchema: {} })] });
    expect(result.exitCode).toBe(1);
    expect(rulesIn(result)).toEqual(["stdout-noise scripted", "root-type weigh_crate"]);
  });

  test("an output that is not an object counts only if old clients get it", async () => {
    const tools = [goodTool({ outputSchema: { type: "string" } })];
    expect(rulesIn(await checkServer({ era: "both", tools }))).toEqual(["root-type weigh_crate"]);
    expect(rulesIn(await checkServer({ era: "both", tools, legacyTools: [] }))).toEqual([]);
    expect(rulesIn(await checkServer({ era: "modern", tools }))).toEqual([]);
  });
});

describe.concurrent("a project", () => {
  test("the default one passes --strict", async () => {
    const { exitCode, stdout } = await cli(["check", "--strict"], await createProject());
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining("0 errors, 0 warnings.")]);
  });

  test("its code is checked, not its manifest, with its own switches", async () => {
    const project = await createProject("--tool", "search", "--tool", "run");
    const file = "src/tools/run.ts";
    writeFiles(project, {
      [file]: readText(project, file).replace('"run"', '"run.it"').replace("not implemented", ""),
      "mcp-check.json": `\uFEFF{\r\n// Later.\r\n"off": ["missing-annotations", "missing-description:search"],}`,
    });
    const result = await cli(["check", "--json"], join(project, "src"));
    expect(rulesIn(result).sort()).toEqual([
      "generic-name search",
      "missing-description run.it",
      "placeholder search",
      "tool-name run.it",
    ]);
    expect(reportOf(result).switchedOff).toBe(3);

    writeFiles(project, { "mcp-check.json": '{\n"of": []}' });
    expect((await cli(["check"], project)).stderr).toContain("mcp-check.json:2: of: unknown key");
  });

  test("creating one prints the errors, and until it is installed its manifest is checked", async () => {
    const folder = scratch();
    const args = ["app", "--yes", "--no-install", "--no-git", "--tool", "crate.list"];
    const { exitCode, stderr } = await cli(args, folder);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining("[tool-name] crate.list")]);
    const result = await cli(["check", "--json"], join(folder, "app"));
    expect(rulesIn(result)).toContain("tool-name crate.list");
    expect(reportOf(result).notices).toEqual([expect.stringContaining("npm install")]);
  });

  test("outside one, there is nothing to check", async () => {
    expect(await cli(["check"], scratch())).toMatchObject({ exitCode: 2 });
  });
});
