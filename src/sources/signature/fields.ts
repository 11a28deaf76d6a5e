// The typed fields of a signature: `name?:type = default "description"`.
import { fullFormats } from "ajv-formats/dist/formats.js";
import { suggest } from "../../blueprint/errors.ts";
import type { JsonSchema } from "../../blueprint/schema.ts";
import type { Scanner } from "./scanner.ts";

export const namedTypes: Record<string, JsonSchema> = {
  string: { type: "string" },
  integer: { type: "integer" },
  number: { type: "number" },
  boolean: { type: "boolean" },
  object: { type: "object" },
  url: { type: "string", format: "uri" },
  email: { type: "string", format: "email" },
  uuid: { type: "string", format: "uuid" },
  date: { type: "string", format: "date" },
  datetime: { type: "string", format: "date-time" },
};
const aliases = new Map(
  Object.entries({
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    uri: "url",
    "date-time": "datetime",
  }),
);
const primitive = /^(string|integer|number|boolean|null)$/;
const WORD = /[\p{L}\p{N}_$@.+/-]+/u;
const DEEPEST = 64;

export interface Field {
  name: string;
  required: boolean;
  schema: JsonSchema;
  /** Where it starts in the signature. */
  at: number;
}

/** `closed` objects forbid undeclared keys, which suits output. */
interface Options {
  closed?: boolean;
  depth?: number;
}

/** Reads fields up to and including the `end` token. */
export function readFields(scanner: Scanner, end: string, options: Options = {}): Field[] {
  const fields = new Map<string, Field>();
  while (!scanner.accept(end)) {
    const at = scanner.start();
    const name =
      scanner.quoted() ?? scanner.match(WORD) ?? scanner.fail(`expected a name or "${end}"`);
    if (fields.has(name)) scanner.fail(`"${name}" is declared twice`, at, "Rename or remove one.");
    if (name === "__proto__" || name === "")
      scanner.fail(`"${name}" cannot be a name`, at, "Choose another name.");
    let optional = scanner.accept("?");
    const schema = scanner.accept(":") ? readType(scanner, options) : { type: "string" };
    optional = scanner.accept("?") || optional;
    const preset = scanner.accept("=") ? { default: readDefault(scanner, schema) } : undefined;
    const description = scanner.quoted();
    const described = description ? { description } : {};
    fields.set(name, {
      name,
      at,
      required: !optional && !preset,
      schema: { ...schema, ...preset, ...described },
    });
    if (!scanner.sees(end)) scanner.expect(",", `"," or "${end}"`);
  }
  return [...fields.values()];
}

export function objectOf(fields: Field[], { closed }: Options = {}): JsonSchema {
  const required = fields.filter((field) => field.required).map((field) => field.name);
  return {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.name, field.schema])),
    ...(required.length > 0 && { required }),
    ...(closed && { additionalProperties: false }),
  };
}

export function readType(scanner: Scanner, { closed, depth = 0 }: Options = {}): JsonSchema {
  const deeper = (): Options => {
    if (++depth > DEEPEST) scanner.fail(`types may nest only ${DEEPEST} deep`);
    return { closed, depth };
  };
  let schema: JsonSchema;
  if (scanner.accept("{")) schema = objectOf(readFields(scanner, "}", deeper()), { closed });
  else if (scanner.accept("(")) {
    schema = readType(scanner, deeper());
    scanner.expect(")");
  } else schema = readAlternatives(scanner);

  while (scanner.accept("[]")) {
    deeper();
    schema = { type: "array", items: schema };
  }
  return schema;
}

function readAlternatives(scanner: Scanner): JsonSchema {
  const at = scanner.start();
  const words: string[] = [];
  let anyQuoted = false;
  do {
    const quoted = scanner.quoted();
    anyQuoted ||= quoted !== undefined;
    words.push(quoted ?? scanner.match(WORD) ?? scanner.fail("expected a type or a choice"));
  } while (scanner.accept("|"));

  const distinct = [...new Set(words)];
  if (anyQuoted) return { type: "string", enum: distinct };
  if (words.length > 1) {
    return words.every((word) => primitive.test(word))
      ? { anyOf: distinct.map((type) => ({ type })) }
      : { type: "string", enum: distinct };
  }
  const lower = words.join().toLowerCase();
  const name = aliases.get(lower) ?? lower;
  if (Object.hasOwn(namedTypes, name)) return { ...namedTypes[name] };
  const known = Object.keys(namedTypes);
  return scanner.fail(
    `"${words.join()}" is not a type.${suggest(name, known)}`,
    at,
    `Use ${known.join(", ")}, a list such as string[], choices such as a|b, or {fields}.`,
  );
}

function readDefault(scanner: Scanner, schema: JsonSchema): unknown {
  const at = scanner.start();
  if (schema.type === "array" && scanner.accept("[]")) return [];
  const text = scanner.quoted() ?? scanner.match(WORD) ?? scanner.fail("expected a default value");
  const number = text.trim() === "" ? Number.NaN : Number(text);
  if (schema.type === "string" && fitsString(text, schema)) return text;
  if (schema.type === "number" && Number.isFinite(number)) return number;
  if (schema.type === "integer" && Number.isSafeInteger(number)) return number;
  if (schema.type === "boolean" && /^(true|false)$/i.test(text)) return /^t/i.test(text);
  return scanner.fail("this default does not fit the type", at, "Change the default or the type.");
}

function fitsString(text: string, { enum: values, format }: JsonSchema): boolean {
  if (Array.isArray(values)) return values.includes(text);
  const rule = format ? fullFormats[format as keyof typeof fullFormats] : /^/;
  const check = Object(rule).validate ?? rule;
  return check instanceof RegExp ? check.test(text) : check(text);
}
