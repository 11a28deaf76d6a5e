import type { Command } from "commander";

/** The options that fill `SourceFlags`, for `create` and `add`. */
export function addSourceOptions(command: Command): Command {
  return command.option("--from <file>", "a spec or a saved listing, in JSON or YAML");
}
