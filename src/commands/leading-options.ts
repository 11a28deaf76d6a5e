// Options before a command's name parse as those of creating, which has no name of its own.
import type { Command } from "commander";
import { printNotices } from "./output.ts";

/** A command that lacks one of these does not ask, install or run git in the first place. */
const harmless = new Set(["--yes", "--no-install", "--no-git"]);

/** Hands them to the command, so that `--dry-run remove` removes nothing. */
export function forwardLeadingOptions(program: Command, command: Command): void {
  for (const option of program.options) {
    const [key, flag] = [option.attributeName(), String(option.long)];
    if (program.getOptionValueSource(key) !== "cli") continue;
    if (command.options.some(({ long }) => long === flag)) {
      command.setOptionValueWithSource(key, program.getOptionValue(key), "cli");
    } else if (!harmless.has(flag)) {
      printNotices([`${command.name()} has no option ${flag}, so it is ignored.`]);
    }
  }
}
