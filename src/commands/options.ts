// What several commands' options have in common.
import { isatty } from "node:tty";
import { Option } from "commander";
import { choices } from "../blueprint/choices.ts";

export const collect = (value: string, previous: string[] = []): string[] => [...previous, value];

/** The value is checked later, in any letter case, by `parseChoice`. */
export const choiceOption = (
  key: Exclude<keyof typeof choices, "with">,
  description: string,
): Option => new Option(`--${key} <${key}>`, `${choices[key].join(" | ")}: ${description}`);

export const partsOption = (description: string): Option =>
  new Option("--with <parts>", `${choices.with.join(",")}: ${description}`).argParser(collect);

export const jsonOption = (): Option =>
  new Option("--json", "print one JSON document, and never ask");
export const dryRunOption = (): Option =>
  new Option("--dry-run", "show what would be written, and write nothing");

export const isInteractive = (flags: { yes?: boolean; json?: boolean }): boolean =>
  !flags.yes && !flags.json && isatty(0) && isatty(1);
