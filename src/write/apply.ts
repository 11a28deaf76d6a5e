// Carries out a plan: all of it, or none.
import { dirname, join } from "node:path";
import fs from "fs-extra";
import { Failure, messageOf } from "../blueprint/errors.ts";
import type { Action } from "../plan/plan.ts";

/** Inside the project, so that moving a file into place is a rename. Left behind only by a kill. */
export const STAGING = ".create-mcp-server-staging";

/**
 * Every file is written to a staging folder first, then renamed into place in the plan's order.
 * It is all synchronous, so Ctrl-C takes effect only before or after.
 */
export function applyPlan(root: string, actions: Action[]): void {
  const changes = actions.filter(
    ({ content, status }) => content !== undefined || status === "remove",
  );
  const staging = join(root, STAGING);
  const undo: (() => void)[] = [];
  const makeFolder = (path: string): void => {
    const first = fs.mkdirSync(path, { recursive: true });
    if (first) undo.push(() => fs.removeSync(first));
  };

  let current = root;
  try {
    fs.removeSync(staging);
    if (changes.length === 0) return;
    makeFolder(staging);
    for (const [index, { content }] of changes.entries()) {
      if (content !== undefined) fs.writeFileSync(join(staging, `${index}`), content);
    }
    for (const [index, { path, content }] of changes.entries()) {
      const target = (current = join(root, path));
      const staged = join(staging, `${index}`);
      const old = fs.statSync(target, { throwIfNoEntry: false });
      if (old) fs.copyFileSync(target, `${staged}.old`);
      if (content === undefined) fs.rmSync(target, { force: true });
      else {
        if (old) fs.chmodSync(staged, old.mode);
        makeFolder(dirname(target));
        fs.renameSync(staged, target);
      }
      undo.push(() => (old ? fs.renameSync(`${staged}.old`, target) : fs.removeSync(target)));
    }
  } catch (error) {
    for (const step of undo.toReversed()) step();
    throw new Failure(
      `Cannot write ${current}: ${messageOf(error)}`,
      "Nothing was changed. Clear the cause and run it again.",
    );
  }
  fs.removeSync(staging);
}
