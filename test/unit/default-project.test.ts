import { test } from "vitest";
import { createProject } from "../support/cli.ts";
import { expectHealthy } from "../support/server.ts";

test("the default project passes its own checks, and its manifest is already current", async () => {
  await expectHealthy(await createProject());
});
