import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeNewFolder } from "../../src/write/new-folder.ts";
import { bin, cli, run, scratch } from "../support/cli.ts";

test("a failure leaves neither the folder nor the parents that were made for it", () => {
  const cwd = scratch();
  const files = ["a/b", "twice", "twice"].map((path) => ({
    path,
    content: "",
    owner: "seeded" as const,
  }));
  expect(() => writeNewFolder(join(cwd, "new/app"), files)).toThrow(/Cannot write .*twice/);
  expect(readdirSync(cwd)).toEqual([]);
});

test("a folder that a kill left half written is named as such, and --force finishes it", async () => {
  const cwd = scratch();
  const args = ["app", "--yes", "--no-install", "--no-git"];
  const hook = `import fs from "node:fs";
    const write = fs.writeFileSync;
    let count = 0;
    fs.writeFileSync = (...args) => (++count === 9 && process.kill(process.pid, "SIGKILL"), write(...args));`;
  const preload = `data:text/javascript,${encodeURIComponent(hook)}`;
  await run(process.execPath, ["--import", preload, bin, ...args], cwd);

  expect((await cli(args, cwd)).stderr).toContain("only half written");
  expect((await cli([...args, "--force"], cwd)).exitCode).toBe(0);
  await cli(["whole", "--name", "app", ...args.slice(1)], cwd);
  const filesIn = (name: string) => readdirSync(join(cwd, name), { recursive: true }).sort();
  expect(filesIn("app")).toEqual(filesIn("whole"));
});
