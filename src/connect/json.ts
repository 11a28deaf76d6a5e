import * as jsonc from "jsonc-parser";
import type { Syntax } from "./syntax.ts";

export const json: Syntax = {
  parse(text) {
    const errors: jsonc.ParseError[] = [];
    const value = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const line = text.slice(0, first.offset).split("\n").length;
    const problem = jsonc.printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw new Error(`line ${line} is not valid JSON: ${problem.toLowerCase()}`);
  },

  set(text, path, value) {
    const start = jsonc.parseTree(text) ? text : `${text.trim()}\n{}\n`.trimStart();
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const edits = jsonc.modify(start, path, value, {
      formattingOptions: { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" },
      isArrayInsertion: true,
      // At the end, it would reformat the last member's line and take over its trailing comment.
      getInsertionIndex: () => 0,
    });
    return jsonc.applyEdits(start, edits);
  },
};
