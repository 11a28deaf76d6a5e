// Bringing a project to this release, and to other choices.
import { version } from "../../package.json";
import { parseParts } from "../blueprint/choices.ts";
import { InputError } from "../blueprint/errors.ts";
import { completeProject } from "../blueprint/project.ts";
import type { Project } from "../blueprint/types.ts";
import { reconcile } from "../plan/reconcile.ts";
import { type ChoiceFlags, choicesFromFlags } from "../sources/flags.ts";
import { targetFor } from "../targets/index.ts";
import { carryOut, type Change, openForChange } from "./change.ts";
import type { StepResult } from "./finish.ts";
import { rerender } from "./rerender.ts";

export interface UpgradeRequest {
  flags: Pick<ChoiceFlags, "revision" | "transport" | "auth" | "with"> & { without?: string[] };
  install: boolean;
  dryRun: boolean;
}

export interface Upgraded extends Change {
  /** The release that the project was on. */
  from: string;
  to: string;
  project: Project;
  install: StepResult;
}

export async function upgradeProject(request: UpgradeRequest): Promise<Upgraded> {
  const workspace = await openForChange(request.dryRun);
  const { state, read, listing } = workspace;
  const project = chosen(state.project, request.flags);
  await targetFor(project);
  const { files, ...planned } = reconcile(state, await rerender(workspace, project), read);
  const change = carryOut(
    workspace,
    planned,
    { ...state, release: version, project, files },
    listing,
  );
  return { ...change, from: state.release, to: version, project, install: { status: "skipped" } };
}

function chosen(project: Project, flags: UpgradeRequest["flags"]): Project {
  const { with: added = [], ...given } = choicesFromFlags(flags);
  const dropped = flags.without?.flatMap((text) => parseParts(text, "--without")) ?? [];
  const both = added.find((part) => dropped.includes(part));
  if (both) throw new InputError(`${both} is in both --with and --without.`, "Leave one out.");
  const parts = [...project.with, ...added].filter((part) => !dropped.includes(part));

  if (given.transport === "stdio") {
    const needed = [
      ...(project.auth !== "none" && !given.auth ? ["--auth none"] : []),
      ...(parts.includes("redis") && !added.includes("redis") ? ["--without redis"] : []),
    ];
    if (needed.length > 0) {
      throw new InputError("This project has options that need HTTP.", `Add ${needed.join(" ")}.`);
    }
  }
  return { ...project, ...completeProject({ ...project, ...given, with: parts }) };
}
