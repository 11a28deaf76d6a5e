// The modules of core/ that a project gets only once something imports them.
import type { Project } from "../../blueprint/types.ts";
import { packageOf } from "./names.ts";

export const support = {
  placeholder: "placeholder",
  scopes: "scopes",
  /** Release 0.1.0's core/scopes.py has no decorator, so the first entry with one must renew it. */
  declaredScopes: "declared-scopes",
  /** Release 0.1.0 gave an open server a core/auth.py, where its owner may have added checks. */
  ownAuth: "own-auth",
};

/** A module that a project has stays, since code written by hand may have come to rely on it. */
export function supportIn(project: Project, paths: string[]): string[] {
  const has = (module: string): boolean =>
    paths.includes(`src/${packageOf(project)}/core/${module}.py`);
  return [
    ...(has("placeholder") ? [support.placeholder] : []),
    ...(has("scopes") ? [support.scopes] : []),
    ...(has("auth") && project.auth === "none" ? [support.ownAuth] : []),
  ];
}
