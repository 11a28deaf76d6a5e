// The length of the tool names that we choose ourselves, which depends on the server's name.
import { createHash } from "node:crypto";
import { hostLimits } from "./host-limits.ts";
import type { Entry } from "./types.ts";

/** Hosts call a tool `mcp__SERVER__TOOL`. */
const ROOM = hostLimits.toolName - "mcp____".length;
/** Shorter names would say nothing. It is then the server's name that must give way. */
const SHORTEST = 16;

export const nameHash = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 6);

/** Shortens the names of tools made from OpenAPI. A name and a server always give the same. */
export function fitToolNames(entries: Entry[], serverName: string): Entry[] {
  const longest = Math.max(SHORTEST, ROOM - serverName.length);
  return entries.map((entry) => {
    const { name } = entry.definition;
    if (entry.kind !== "tool" || !entry.operation || name.length <= longest) return entry;
    const hash = nameHash(name);
    const head = name.slice(0, longest - hash.length - 1).replace(/[_-]+$/, "");
    return { ...entry, definition: { ...entry.definition, name: `${head}_${hash}` } };
  });
}
