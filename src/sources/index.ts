// What `--from` and its kin point at, as a draft of the blueprint.
import type { Draft } from "../blueprint/types.ts";

export interface SourceFlags {
  from?: string;
}

export interface SourceContext {
  /** The user is at a terminal and may be asked. */
  interactive: boolean;
}

/** Gives `undefined` when the flags name no source. */
export async function draftFromSource(
  flags: SourceFlags,
  _context: SourceContext,
): Promise<Draft | undefined> {
  if (flags.from === undefined) return undefined;
  const document = await (await import("./document.ts")).readDocument(flags.from);
  return (await import("./spec/index.ts")).draftFromSpec(document);
}

/** The flags again as arguments, for printing an equivalent command. Never a secret. */
export function sourceArguments(flags: SourceFlags): string[] {
  return flags.from === undefined ? [] : ["--from", flags.from];
}
