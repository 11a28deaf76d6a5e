import { expect, test } from "vitest";
import { claimStem, packageNameFor } from "../../src/blueprint/names.ts";

test("file names are distinct on a file system that ignores case, and safe on Windows", () => {
  const taken = new Set<string>();
  const rules = { separator: "-", isReserved: (stem: string) => stem === "index" } as const;
  const names = [
    "get-user",
    "get_user",
    "getUser",
    "GetUser",
    "index",
    "CON",
    "delete",
    "a.test",
    "日本",
    "_x",
  ];
  expect(names.map((name) => claimStem(name, "tool", taken, rules))).toEqual([
    "get-user",
    "get-user-2",
    "get-user-3",
    "get-user-4",
    "index-tool",
    "con-tool",
    "delete",
    "a-test",
    "tool",
    "x",
  ]);
});

test.each([
  ["plum", "plum"],
  ["@acme/plum", "@acme/plum"],
  ["Feishu/Lark MCP Server", "feishu-lark-mcp-server"],
  ["My Café", "my-cafe"],
  ["http", "http-mcp"],
  ["日本", "mcp-server"],
])("the package for %s is %s", (name, expected) => {
  expect(packageNameFor(name)).toBe(expected);
});
