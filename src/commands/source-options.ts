import type { Command } from "commander";
import { collect } from "./options.ts";
import { timeoutOption } from "./time-limit.ts";

/** The options that fill `SourceFlags`, for `create` and `add`. */
export function addSourceOptions(command: Command): Command {
  return command
    .option(
      "--from <file|url>",
      "a spec, a saved listing or an OpenAPI document, in JSON or YAML; - is standard input",
    )
    .option("--from-server <command|url>", "what a running server lists; no tool is called")
    .addOption(timeoutOption().default(undefined))
    .option("--header <header>", "'Name: value', sent to either URL; repeatable", collect)
    .option(
      "--include <operations>",
      "OpenAPI: only this tag, method, /path/* or operation id; repeatable",
      collect,
    )
    .option("--exclude <operations>", "OpenAPI: leave these out; repeatable", collect)
    .option("--output-schemas", "OpenAPI: give tools output schemas")
    .option("--external-refs", "OpenAPI: follow references to other sites and outside folders");
}
