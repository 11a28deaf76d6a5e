// The modules of core/ that a project gets only once something imports them.
import type { ReadFile } from "../../blueprint/files.ts";
import type { Project } from "../../blueprint/types.ts";
import { packageOf } from "./names.ts";

export const support = {
  placeholder: "placeholder",
  scopes: "scopes",
  /** Release 0.1.0's core/scopes.py has no decorator, so the first entry with one must renew it. */
  declaredScopes: "declared-scopes",
  /** Release 0.1.0 gave an open server a core/auth.py, where its owner may have added checks. */
  ownAuth: "own-auth",
  /** Release 0.1.0's pyproject.toml names no README and no files. Naming them could break a build. */
  openPackaging: "open-packaging",
};

/** A module that a project has stays, since code written by hand may have come to rely on it. */
export function supportIn(project: Project, written: ReadFile): string[] {
  const core = (module: string): string | undefined =>
    written(`src/${packageOf(project)}/core/${module}.py`);
  // An edited auth.py is also left behind when a project gives up --auth bearer.
  const hasOpenAuth = project.auth === "none" && core("auth")?.includes("MCP_TOKENS") === false;
  return [
    ...(core("placeholder") ? [support.placeholder] : []),
    ...(core("scopes") && !project.support.includes(support.declaredScopes)
      ? [support.scopes]
      : []),
    ...(hasOpenAuth ? [support.ownAuth] : []),
    ...(written("pyproject.toml")?.includes("\nreadme = ") === false
      ? [support.openPackaging]
      : []),
  ];
}
