// Text as Python and TOML strings.

/** The same as in the generated pyproject.toml. */
export const LINE_LENGTH = 100;

const escapes: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const invisible = /\\|(?! )[\p{C}\p{Z}]/gu;

export const isAscii = (text: string): boolean => /^\p{ASCII}*$/u.test(text);

function escape(letter: string): string {
  const hex = (letter.codePointAt(0) ?? 0).toString(16);
  const numbered = hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
  return escapes[letter] ?? numbered;
}

/** Like ruff, it prefers double quotes unless single ones need fewer backslashes. */
export function quote(text: string): string {
  const mark = text.split('"').length > text.split("'").length ? "'" : '"';
  return mark + text.replace(invisible, escape).replaceAll(mark, `\\${mark}`) + mark;
}

export const tomlString = (text: string): string =>
  `"${text.replace(invisible, escape).replaceAll('"', '\\"')}"`;

/** Whether a function's docstring can hold this text, with no change by Python or by ruff. */
export const fitsDocstring = (text: string): boolean =>
  text.length <= LINE_LENGTH - 10 && /^(?![ "])(?!.*(\\|"""))[ -~]+(?<![ "])$/.test(text);

export function docstring(text: string): string {
  if (fitsDocstring(text)) return `"""${text}"""`;
  throw new TypeError(`A docstring cannot hold ${JSON.stringify(text)}.`);
}
