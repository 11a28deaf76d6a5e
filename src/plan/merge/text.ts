// Merges two sets of edits to one text: the user's, and a release's.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { diff3MergeRegions, diffIndices } from "node-diff3";
import { indenterFor, type Passage, passagesOf, wasMoved } from "./layout.ts";

export interface Sides {
  base: string;
  current: string;
  next: string;
}

interface Line {
  text: string;
  /** In our layout, as opposed to the user's own words. */
  ours: boolean;
  /** The passage whose base has this line, if the user only reformatted it. */
  passage?: Passage;
}

interface Edit {
  start: number;
  end: number;
  lines: Line[];
}

/** Files whose lines do not depend on their neighbours, so that both sides may add at one place. */
const isList = (path: string): boolean => /^\.(env\.|\w*ignore$)/.test(posix.basename(path));
const indentationMatters = (path: string): boolean => /\.(py|ya?ml)$/.test(path);

const textsOf = (lines: Line[]): string[] => lines.map((line) => line.text);
const verbatim = (text: string): Line => ({ text, ours: false });
const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);

const conflictOf = (yours: Line[], ours: Line[]): Line[] => [
  verbatim("<<<<<<< yours"),
  ...yours,
  verbatim("======="),
  ...ours,
  verbatim(">>>>>>> create-mcp-server"),
];

/** Both texts whole, between markers. */
export function wholeConflict({ current, next }: Sides): string {
  const lines = conflictOf([verbatim(current.trimEnd())], [verbatim(next.trimEnd())]);
  return `${textsOf(lines).join("\n")}\n`;
}

export function mergeText(path: string, sides: Sides): { content: string; conflict: boolean } {
  const passages = passagesOf(linesOf(sides.base), linesOf(sides.current));
  const indent = indenterFor(passages);

  // The user's reformatting is taken out for the merge, and put back afterwards.
  const [base, current]: [Line[], Line[]] = [[], []];
  for (const passage of passages) {
    const isEdited =
      !passage.same ||
      passage.base.length === 0 ||
      (indentationMatters(path) && wasMoved(passage, indent));
    const lines = passage.base.map((text) =>
      isEdited ? verbatim(text) : { text, ours: true, passage },
    );
    for (const line of lines) base.push(line);
    for (const line of isEdited ? passage.current.map(verbatim) : lines) current.push(line);
  }
  const next = linesOf(sides.next).map((text) => ({ text, ours: true }));

  let conflict = false;
  const regions = diff3MergeRegions(textsOf(current), textsOf(base), textsOf(next));
  const merged = regions.flatMap((region) => {
    if (region.stable) {
      const side = { a: current, o: base, b: next }[region.buffer];
      return side.slice(region.bufferStart, region.bufferStart + region.bufferLength);
    }
    const was = base.slice(region.oStart, region.oStart + region.oLength);
    const yours = current.slice(region.aStart, region.aStart + region.aLength);
    const ours = next.slice(region.bStart, region.bStart + region.bLength);
    if (passagesOf(region.aContent, region.bContent).every(({ same }) => same)) return yours;
    const both = applyBoth(was, editsOf(was, yours), editsOf(was, ours), isList(path));
    conflict ||= !both;
    return both ?? conflictOf(yours, ours);
  });
  return { content: laidOut(merged, indent), conflict };
}

const editsOf = (base: Line[], side: Line[]): Edit[] =>
  diffIndices(textsOf(base), textsOf(side)).map(
    ({ buffer1: [start, length], buffer2: [at, count] }) => ({
      start,
      end: start + length,
      lines: side.slice(at, at + count),
    }),
  );

/** diff3 gives up on edits that merely touch. They conflict only if they overlap. */
function applyBoth(base: Line[], yours: Edit[], ours: Edit[], list: boolean): Line[] | undefined {
  const isRepeat = (a: Edit, b: Edit): boolean =>
    a.start === b.start && a.end === b.end && isDeepStrictEqual(textsOf(a.lines), textsOf(b.lines));
  const clash = (a: Edit, b: Edit): boolean => {
    const overlap = a.start < b.end && b.start < a.end;
    if (!list) return overlap || (a.start === b.start && a.end === b.end);
    return overlap && [a, b].every(({ start, end, lines }) => end > start && lines.length > 0);
  };
  const fresh = ours.filter((b) => !yours.some((a) => isRepeat(a, b)));
  if (yours.some((a) => fresh.some((b) => clash(a, b)))) return undefined;

  let position = 0;
  const edits = [...yours, ...fresh].sort((a, b) => a.start - b.start || a.end - b.end);
  const edited = edits.flatMap(({ start, end, lines }) => {
    const untouched = base.slice(position, start);
    position = Math.max(position, end);
    return [...untouched, ...lines];
  });
  return [...edited, ...base.slice(position)];
}

/** A passage that came through whole gets the user's layout back; our other lines, their indentation. */
function laidOut(lines: Line[], indent: (line: string) => string): string {
  const texts: string[][] = [];
  for (let index = 0; index < lines.length;) {
    const { text, ours, passage } = lines[index] as Line;
    const isKept = passage && keepsLayout(passage, lines, index);
    texts.push(isKept ? passage.current : [ours ? indent(text) : text]);
    index += isKept ? passage.base.length : 1;
  }
  return texts
    .flat()
    .map((text) => `${text}\n`)
    .join("");
}

function keepsLayout(passage: Passage, lines: Line[], start: number): boolean {
  const { base, current } = passage;
  if (!base.every((_, offset) => lines[start + offset]?.passage === passage)) return false;
  // A new line may need the comma or semicolon that the user's formatter took off the one before.
  const following = lines[start + base.length];
  const ending = (texts: string[]): string | undefined => texts.at(-1)?.trimEnd().at(-1);
  return !following?.ours || Boolean(following.passage) || ending(base) === ending(current);
}
