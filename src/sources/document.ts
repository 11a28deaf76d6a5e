// Reads a JSON or YAML file into plain values, and can say on which line any of them stands.
import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../blueprint/errors.ts";
import { limits } from "../blueprint/limits.ts";
import { formatPath, type Path } from "../blueprint/schema.ts";
import { decodeText } from "../blueprint/text.ts";
import { type Parsed, SyntaxFault } from "./syntax/parsed.ts";

export interface Document {
  /** The file's name or address, as the user gave it. */
  source: string;
  value: unknown;
  /** `spec.yaml:12: tools[1].name`. Slow, so keep it for messages. */
  where(path: Path): string;
}

export async function readDocument(file: string): Promise<Document> {
  let bytes: Uint8Array | undefined;
  try {
    if (statSync(file).size <= limits.fileBytes) bytes = readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[String(code)];
    throw new InputError(`Cannot read ${file}: ${reason ?? messageOf(error)}.`, "Check the path.");
  }
  if (!bytes) throw tooLarge(file);
  return parseDocument(bytes, file);
}

export const tooLarge = (source: string): InputError =>
  new InputError(
    `${source} is larger than the limit of ${limits.fileBytes / 2 ** 20} MB.`,
    "Split it, or cut it down.",
  );

export async function parseDocument(bytes: Uint8Array, source: string): Promise<Document> {
  if (bytes.length > limits.fileBytes) throw tooLarge(source);
  const text = decodeText(bytes, source).replace(/\r\n?/g, "\n");
  if (text.trim() === "") throw new InputError(`${source} is empty.`, "Check that it was saved.");
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  const isJson = !/\.ya?ml$/i.test(source) && /^\s*(?:[{[]|\/[/*])/.test(text);

  let parsed: Parsed;
  try {
    parsed = isJson
      ? (await import("./syntax/json.ts")).parseJson(text)
      : (await import("./syntax/yaml.ts")).parseYaml(text);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    throw new InputError(`${source}:${lineAt(error.offset)}: ${error.message}`, error.fix);
  }
  return {
    source,
    value: parsed.value,
    where(path) {
      const line = `${source}:${lineAt(parsed.offsetOf(path))}`;
      return path.length > 0 ? `${line}: ${formatPath(path)}` : line;
    },
  };
}
