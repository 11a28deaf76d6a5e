// JSON as people write it: comments and trailing commas are fine.
import { noCase } from "change-case";
import * as jsonc from "jsonc-parser";
import { limits } from "../../blueprint/limits.ts";
import { type Parsed, repeatedKey, SyntaxFault, tooDeep } from "./parsed.ts";

const options = { allowTrailingComma: true };

export function parseJson(text: string): Parsed {
  const open: (unknown[] | Record<string, unknown>)[] = [[]];
  let key = "";

  function add(value: unknown): void {
    const parent = open.at(-1);
    if (Array.isArray(parent)) parent.push(value);
    else if (parent && key !== "__proto__") parent[key] = value;
    // Plain assignment would set the prototype.
    else
      Object.defineProperty(parent, key, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
  }
  function begin(container: (typeof open)[number], offset: number): void {
    add(container);
    if (open.push(container) > limits.nesting + 1) throw tooDeep(offset);
  }

  jsonc.visit(
    text,
    {
      onObjectBegin: (offset) => begin({}, offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue: add,
      onObjectProperty(name, offset) {
        if (Object.hasOwn(open.at(-1) ?? {}, name)) throw repeatedKey(name, offset);
        key = name;
      },
      onError(error, offset, _length, _line, column) {
        const problem = noCase(jsonc.printParseErrorCode(error));
        throw new SyntaxFault(
          `Not valid JSON at column ${column + 1}: ${problem}.`,
          offset,
          "Look for a missing comma, bracket or straight double quote.",
        );
      },
    },
    options,
  );

  let tree: jsonc.Node | undefined;
  return {
    value: (open[0] as unknown[])[0],
    offsetOf(path) {
      let node = (tree ??= jsonc.parseTree(text, [], options));
      let offset = node?.offset ?? 0;
      for (const step of path) {
        node =
          node && jsonc.findNodeAtLocation(node, [node.type === "array" ? step : String(step)]);
        offset = (node?.parent?.type === "property" ? node.parent.offset : node?.offset) ?? offset;
      }
      return offset;
    },
  };
}
