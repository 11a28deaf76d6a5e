import { expect, test } from "vitest";
import { createProject, writeFiles } from "../support/cli.ts";
import { edit, report } from "../support/keep.ts";

const notices = async (root: string, ...args: string[]): Promise<string> =>
  (await report(root, ...args)).notices.join("\n");

test("add gives the line that declares a new setting, unless it is there", async () => {
  const root = await createProject();
  edit(root, "src/settings.ts", (text) => text.replace("// API_KEY", "OWN"));
  writeFiles(root, { "spec.yaml": "project: { env: [API_KEY, OWN] }\ntools: [weigh]\n" });
  expect((await report(root, "add", "--from", "spec.yaml")).notices).toEqual([
    expect.stringMatching(
      /^API_KEY is a new setting.* add to src\/settings\.ts: API_KEY: z\.string/,
    ),
    "OWN is a new setting: see .env.example.",
  ]);
});

test("add says when nothing enforces a scope", async () => {
  const root = await createProject();
  expect(await notices(root, "add", "tool", "a [scope=x]", "b")).toContain("nobody from a.");
  await report(root, "upgrade", "--transport", "http", "--auth", "bearer");
  expect(await notices(root, "add", "tool", "c [scope=x]")).toBe("");
});

test("upgrade says what would no longer start or connect", async () => {
  const root = await createProject();
  const upgrade = (...flags: string[]) => notices(root, "upgrade", ...flags);
  expect(await upgrade("--transport", "both")).not.toMatch(/connect|without/);
  expect(await upgrade("--auth", "bearer")).toMatch(/without MCP_TOKENS[^]*`connect` again/);
  expect(await upgrade("--transport", "http")).toContain("`connect` again");
  expect(await upgrade("--transport", "both")).toContain("--http");
  expect(await upgrade()).toBe("");
});

test("connect says when the entry's name makes a tool's too long", async () => {
  const root = await createProject("--tool", "t".repeat(40));
  const connect = (name: string) => notices(root, "connect", "cursor", "--print", "--name", name);
  expect(await connect("n".repeat(17))).not.toContain("--name");
  expect(await connect("n".repeat(18))).toMatch(/is 65 characters long.*shorter --name/);
});
