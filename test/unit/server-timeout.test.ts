import { expect, test } from "vitest";
import { cli, scratch } from "../support/cli.ts";

test("--timeout limits --from-server, and is for nothing else", async () => {
  const silent = `"${process.execPath}" -e "process.stdin.resume()"`;
  const flags = ["app", "--dry-run", "--timeout", "0.3"];
  const late = await cli([...flags, "--from-server", silent], scratch());
  expect([late.exitCode, late.stderr]).toEqual([1, expect.stringContaining("within 0.3 s")]);
  expect((await cli(flags, scratch())).exitCode).toBe(2);
});
