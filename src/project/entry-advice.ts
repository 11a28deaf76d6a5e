// What creating and adding say about the entries that they write.
import { someOf } from "../blueprint/phrases.ts";
import type { Blueprint, Listing } from "../blueprint/types.ts";
import { ownHostErrors } from "./own-findings.ts";

type Declared = Pick<Blueprint, "project" | "entries">;

function unenforcedScopes({ project, entries }: Declared): string[] {
  const names = entries.filter(({ scopes }) => scopes?.length).map((each) => each.definition.name);
  if (project.auth !== "none" || names.length === 0) return [];
  return [
    `Without authentication, scopes keep nobody from ${someOf(names, 10)}. They count over HTTP with --auth, which \`upgrade\` can add.`,
  ];
}

export const aboutEntries = async (
  root: string,
  declared: Declared,
  listing: Listing,
): Promise<string[]> => [...unenforcedScopes(declared), ...(await ownHostErrors(root, listing))];
