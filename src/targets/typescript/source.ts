import type { Entry } from "../../blueprint/types.ts";
import { type Code, code } from "../templates.ts";

/** An entry's code and test before formatting, and what that code will list. */
export interface EntrySource {
  source: string;
  test: string;
  definition: Entry["definition"];
  support: string[];
}

export const importZod: Code = code('import * as z from "zod";');

export const importFrom = (module: string, ...names: string[]): Code =>
  code(`import { ${names.join(", ")} } from "${module}";`);
