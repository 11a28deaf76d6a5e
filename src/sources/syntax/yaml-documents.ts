// The library's `parseAllDocuments`, but for one thing. It builds a double-quoted text a character
// at a time, which holds over 30 bytes for each, so a long one is given to it in pieces.
import * as yaml from "yaml";

const PIECE = 65_536;

export function parseDocuments(
  text: string,
  options: yaml.ParseOptions & yaml.DocumentOptions & yaml.SchemaOptions,
): { documents: yaml.Document.Parsed[]; longTexts: Map<number, string> } {
  /** By the offset of the scalar, which the documents have as blank. */
  const longTexts = new Map<number, string>();
  const parser = new yaml.Parser();

  function* tokens(): Generator<yaml.CST.Token> {
    let previous = "";
    for (const lexeme of new yaml.Lexer().lex(text)) {
      const isLong = lexeme.length > PIECE && lexeme[0] === '"' && previous !== yaml.CST.SCALAR;
      const value = isLong ? unquote(lexeme) : undefined;
      if (value !== undefined) longTexts.set(parser.offset, value);
      yield* parser.next(value === undefined ? lexeme : `"${" ".repeat(lexeme.length - 2)}"`);
      previous = lexeme;
    }
    yield* parser.end();
  }
  return { documents: [...new yaml.Composer(options).compose(tokens())], longTexts };
}

/** Nothing if the scalar has an error, which the library then reports in its place. */
function unquote(quoted: string): string | undefined {
  // Between two letters, and past the end of any escape.
  const seam = /(?<=[^\\]{9}[^\s\\])\S(?!$)/g;
  const pieces: string[] = [];
  let isSound = true;
  for (let start = 1; start < quoted.length;) {
    seam.lastIndex = start + PIECE;
    const end = seam.exec(quoted)?.index ?? quoted.length;
    const source = `"${quoted.slice(start, end)}${end < quoted.length ? '"' : ""}`;
    const token = { type: "double-quoted-scalar", offset: 0, indent: 0, source } as const;
    const { value } = yaml.CST.resolveAsScalar(token, true, () => (isSound = false));
    // The copy is one flat string.
    pieces.push(structuredClone(value));
    start = end;
  }
  return isSound ? pieces.join("") : undefined;
}
