// The rules that every entry must meet, whatever its source.
import { InputError } from "./errors.ts";
import { limits } from "./limits.ts";
import { nameFault } from "./names.ts";
import type { Path } from "./schema.ts";
import { addIfNew } from "./sets.ts";
import { type Entry, kindOf, listNames } from "./types.ts";
import { uriFault } from "./uri-template.ts";

export interface EntryFault {
  /** Where in the entry's definition. */
  path: Path;
  message: string;
  fix: string;
}

export function uriOf(entry: Entry): string | undefined {
  if (entry.kind === "resource") return entry.definition.uri;
  return entry.kind === "template" ? entry.definition.uriTemplate : undefined;
}

/** Returns a function that takes entries one by one and says what is wrong with each. */
export function entryChecker(): (entry: Entry) => EntryFault | undefined {
  const seen = new Set<string>();
  const counts = { tool: 0, resource: 0, template: 0, prompt: 0 };
  const isRepeat = (key: string): boolean => !addIfNew(seen, key);

  return (entry) => {
    const { name } = entry.definition;
    const subject = `The ${kindOf(entry)} name ${JSON.stringify(name)}`;
    if (++counts[entry.kind] > limits.entries) throw tooMany(listNames[entry.kind]);
    const fault = nameFault(name);
    if (fault)
      return { path: ["name"], message: `${subject} ${fault}.`, fix: "Choose another name." };

    const uri = uriOf(entry);
    if (uri !== undefined) {
      const path = [entry.kind === "template" ? "uriTemplate" : "uri"];
      const problem = uriFault(uri) ?? (isRepeat(`uri ${uri}`) ? "is declared twice" : undefined);
      if (problem) {
        return {
          path,
          message: `The URI ${JSON.stringify(uri)} ${problem}.`,
          fix: "Change the URI.",
        };
      }
    }
    // A fixed resource is known by its URI alone, so its name may repeat.
    if (entry.kind !== "resource" && isRepeat(`${entry.kind} ${name}`)) {
      return {
        path: ["name"],
        message: `${subject} is declared twice.`,
        fix: "Rename or remove one.",
      };
    }
    return undefined;
  };
}

export function checkEntries(entries: Entry[]): void {
  const check = entryChecker();
  for (const entry of entries) {
    const fault = check(entry);
    if (fault) throw new InputError(fault.message, fault.fix);
  }
}

export const tooMany = (list: string): InputError =>
  new InputError(
    `There are more than ${limits.entries} ${list}, which is the limit.`,
    "Split them over several servers.",
  );
