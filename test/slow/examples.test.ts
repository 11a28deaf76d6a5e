import { expect, test } from "vitest";
import { cli, createProject } from "../support/cli.ts";
import { expectHealthy } from "../support/server.ts";

test.each([
  ["weather", "--transport", "http", "--revision", "2025-11-25"],
  ["orders", "--transport", "both", "--with", "chat"],
])("the %s example passes its own checks and a strict check", async (...args) => {
  const project = await createProject("--example", ...args);
  await expectHealthy(project);
  const { exitCode, output } = await cli(["check", "--strict"], project);
  expect(exitCode, output).toBe(0);
});
