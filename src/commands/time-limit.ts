import { InvalidArgumentError, Option } from "commander";

const LONGEST_SECONDS = 3600;

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds, up to ${LONGEST_SECONDS}.`);
}

export const timeoutOption = (): Option =>
  new Option("--timeout <seconds>", "how long the server may take to start and list")
    .argParser(parseSeconds)
    .default(30);

export const millisecondsOf = (seconds: number): number => Math.ceil(seconds * 1000);
