// The steps after writing. Each may fail without costing the project.

import { inTurn } from "../blueprint/phrases.ts";
import type { Created } from "./create.ts";

export interface StepResult {
  status: "done" | "skipped" | "failed";
  /** Why it failed, and how to go on. */
  message?: string;
}

type Announce = (message: string) => void;

const skipped: StepResult = { status: "skipped" };

/** Loaded on demand, since a scaffold that runs no program should not pay for starting one. */
const loadRunner = (): Promise<typeof import("../write/run.ts")> => import("../write/run.ts");

export async function finishProject(
  created: Created,
  wanted: { install?: boolean; git?: boolean },
  announce: Announce,
): Promise<Record<"install" | "git", StepResult>> {
  const install = wanted.install ? await installDependencies(created, announce) : skipped;
  return { install, git: wanted.git ? await initialiseGit(created, announce) : skipped };
}

export async function installDependencies(
  { target, project, root, dir }: Pick<Created, "target" | "project" | "root" | "dir">,
  announce: Announce,
): Promise<StepResult> {
  const { runAll } = await loadRunner();
  const commands = await target.installCommands(project);
  const lines = inTurn(commands);
  announce(`Installing dependencies: ${lines}`);
  const reason = await runAll(commands, root, true);
  if (!reason) return { status: "done" };
  return {
    status: "failed",
    message: `Installing failed: ${reason}. The project is complete: run ${lines} in ${dir}.`,
  };
}

async function initialiseGit({ root, dir }: Created, announce: Announce): Promise<StepResult> {
  const { isInsideRepository, runAll } = await loadRunner();
  if (await isInsideRepository(root)) return skipped;
  announce("Initialising a git repository");
  const reason = await runAll([{ file: "git", args: ["init", "--quiet"] }], root);
  if (!reason) return { status: "done" };
  return {
    status: "failed",
    message: `Git was not initialised: ${reason}. The project is complete: run \`git init\` in ${dir}.`,
  };
}
