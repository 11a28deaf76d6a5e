// Tells what a formatter did to a file from what its author did, in any language.
import { diffIndices } from "node-diff3";

/** Lines of the base, and the lines that stand in their place now. */
export interface Passage {
  base: string[];
  current: string[];
  /** They differ at most in layout. */
  same: boolean;
}

interface Token {
  text: string;
  line: number;
}

const tokenPattern = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\p{L}\p{N}_$]+|=>|\S/gu;
const isWord = (text: string = ""): boolean => /^[\w$]+$/.test(text);
/** After these, a parenthesis that ends its line only wraps what was too long. */
const beforeWrapping = new Set(["return", "=", "=>", ":", "import"]);

/** A text's tokens, without those that formatters add and take away. */
function tokensOf(lines: string[]): Token[] {
  const all = lines.flatMap((text, line) =>
    (text.match(tokenPattern) ?? []).map((token) => ({
      text: /^["']./.test(token) ? `"${token.slice(1, -1).replace(/\\(["'])/g, "$1")}"` : token,
      line,
    })),
  );
  const openers: boolean[] = [];
  return all.filter(({ text, line }, index) => {
    const at = (offset: number): string | undefined => all[index + offset]?.text;
    if (text === "(") {
      const wraps = beforeWrapping.has(at(-1) ?? "") && all[index + 1]?.line !== line;
      const optional = wraps || (isWord(at(1)) && at(2) === ")" && at(3) === "=>");
      openers.push(optional);
      return !optional;
    }
    if (text === ")") return !openers.pop();
    if (text === ",") return !/^[)\]}]$/.test(at(1) ?? "");
    if (text === "|") return !/^[=:(]$/.test(at(-1) ?? "");
    return text !== ";";
  });
}

const textsOf = (tokens: Token[]): string[] => tokens.map((token) => token.text);

/** Cuts both texts wherever a line ends, or begins, with the same token in each. */
export function passagesOf(base: string[], current: string[]): Passage[] {
  const [old, now] = [tokensOf(base), tokensOf(current)];
  const hunks = diffIndices(textsOf(old), textsOf(now));
  const passages: Passage[] = [];
  let [baseLine, currentLine, same] = [0, 0, true];
  const cut = (baseEnd: number, currentEnd: number): void => {
    if (baseEnd === baseLine && currentEnd === currentLine) return;
    const [was, is] = [base.slice(baseLine, baseEnd), current.slice(currentLine, currentEnd)];
    passages.push({ base: was, current: is, same });
    [baseLine, currentLine, same] = [baseEnd, currentEnd, true];
  };

  let [i, j] = [0, 0];
  const matchUntil = (end: number): void => {
    for (; i < end; i += 1, j += 1) {
      const [a, b] = [old[i] as Token, now[j] as Token];
      const isEdge = (step: number): boolean =>
        old[i + step]?.line !== a.line && now[j + step]?.line !== b.line;
      if (isEdge(-1)) cut(a.line, b.line);
      if (isEdge(1)) cut(a.line + 1, b.line + 1);
    }
  };
  for (const { buffer1, buffer2 } of hunks) {
    matchUntil(buffer1[0]);
    [i, j, same] = [i + buffer1[1], j + buffer2[1], false];
  }
  matchUntil(old.length);
  cut(base.length, current.length);
  return passages;
}

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

/** One step of indentation. The space before a block comment's star is not one. */
function stepOf(lines: string[]): string | undefined {
  const indented = lines.filter((line) => /^[ \t]+[^\s*]/.test(line));
  return indented.map(indentOf).sort((a, b) => a.length - b.length)[0];
}

/** Returns a function that indents a line in the base's style as the current text would. */
export function indenterFor(passages: Passage[]): (line: string) => string {
  const kept = passages.filter((passage) => passage.same);
  const from = stepOf(kept.flatMap((passage) => passage.base));
  const to = stepOf(kept.flatMap((passage) => passage.current));
  if (!from || !to) return (line) => line;
  return (line) => line.replace(/^[ \t]+/, (indent) => indent.replaceAll(from, to));
}

/** A formatter moves every line alike. A passage that moved otherwise went into another block. */
export const wasMoved = ({ base, current }: Passage, indent: (line: string) => string): boolean =>
  Boolean(base[0]?.trim() && current[0]?.trim()) &&
  indentOf(indent(base[0] ?? "")) !== indentOf(current[0] ?? "");
