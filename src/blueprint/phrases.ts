// Lists as they stand in a message.
import type { Command } from "./files.ts";

/** The first few of a list, and how many more there are. */
export const someOf = (items: string[], most: number): string =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");

/** Commands in backticks, in the order in which to run them. */
export const inTurn = (commands: Command[]): string =>
  commands.map(({ file, args }) => `\`${[file, ...args].join(" ")}\``).join(", then ");
