// TOML allows a table or a key once. Where the user and a release have each added the same one, in
// different places, merging by lines would keep both.
import type { Sides } from "./text.ts";

interface Line {
  text: string;
  table: string;
  /** With its table. Absent outside a key's own lines. */
  key?: string;
}

/** Enough of TOML to find what our own files hold: plain tables, and keys at the start of a line. */
function linesOf(toml: string): Line[] {
  let table = "";
  let key: string | undefined;
  return toml.split("\n").map((text) => {
    const header = /^\s*\[([\w. -]+)\]\s*(#.*)?$/.exec(text)?.[1];
    const name = /^([\w-]+)\s*=/.exec(text)?.[1];
    table = header?.replaceAll(" ", "") ?? table;
    if (name) key = `${table}.${name}`;
    else if (header || !/^(\s+\S|\])/.test(text)) key = undefined;
    return { text, table, key };
  });
}

const namesIn = (toml: string): Set<string | undefined> =>
  new Set(linesOf(toml).flatMap(({ table, key }) => [table, key ?? table]));

/** The release's text without what the user has added too, and the names of what was left out. */
export function withoutRepeats({ base, current, next }: Sides): { next: string; kept: string[] } {
  const [old, yours] = [namesIn(base), namesIn(current)];
  const repeatOf = ({ table, key }: Line): string | undefined =>
    [table, key].find((name) => yours.has(name) && !old.has(name));
  const lines = linesOf(next);
  // A comment belongs to the line below it.
  const subjectOf = (index: number): Line =>
    lines.slice(index).find(({ text }) => !text.startsWith("#")) ?? (lines[index] as Line);
  const repeats = lines.map((_, index) => repeatOf(subjectOf(index)));
  return {
    next: lines.flatMap(({ text }, index) => (repeats[index] ? [] : text)).join("\n"),
    kept: [...new Set(repeats.flatMap((name) => name ?? []))],
  };
}
