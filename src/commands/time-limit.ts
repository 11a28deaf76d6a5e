import { InvalidArgumentError, Option } from "commander";
import { DEFAULT_SECONDS, LONGEST_SECONDS } from "../blueprint/time-limit.ts";

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds, up to ${LONGEST_SECONDS}.`);
}

export const timeoutOption = (): Option =>
  new Option("--timeout <seconds>", "how long the server may take to start and list")
    .argParser(parseSeconds)
    .default(DEFAULT_SECONDS);
