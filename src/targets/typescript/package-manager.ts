import type { Project } from "../../blueprint/types.ts";

/** The command line that runs one of the project's scripts. */
export function runScript({ pm }: Project, script: string): string {
  // `bun test` would start Bun's own test runner.
  const direct = pm === "npm" ? ["test", "start"].includes(script) : pm !== "bun";
  return direct ? `${pm} ${script}` : `${pm} run ${script}`;
}
