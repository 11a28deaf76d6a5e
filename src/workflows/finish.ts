// The steps after writing. Each may fail without costing the project.
import { commandLine, isInsideRepository, runAll } from "../write/run.ts";
import type { Created } from "./create.ts";

export interface StepResult {
  status: "done" | "skipped" | "failed";
  /** Why it failed, and how to go on. */
  message?: string;
}

type Announce = (message: string) => void;

export async function installDependencies(
  { target, project, root, dir }: Pick<Created, "target" | "project" | "root" | "dir">,
  announce: Announce,
): Promise<StepResult> {
  const commands = await target.installCommands(project);
  const lines = commands.map((command) => `\`${commandLine(command)}\``).join(", then ");
  announce(`Installing dependencies: ${lines}`);
  const reason = await runAll(commands, root, true);
  if (!reason) return { status: "done" };
  return {
    status: "failed",
    message: `Installing failed: ${reason}. The project is complete: run ${lines} in ${dir}.`,
  };
}

export async function initialiseGit(
  { root, dir }: Created,
  announce: Announce,
): Promise<StepResult> {
  if (await isInsideRepository(root)) return { status: "skipped" };
  announce("Initialising a git repository");
  const reason = await runAll([{ file: "git", args: ["init", "--quiet"] }], root);
  if (!reason) return { status: "done" };
  return {
    status: "failed",
    message: `Git was not initialised: ${reason}. The project is complete: run \`git init\` in ${dir}.`,
  };
}
