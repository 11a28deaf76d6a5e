// Example values for placeholders and generated tests. Each is checked against its schema.
import { generateSync } from "json-schema-faker";
import { sample } from "openapi-sampler";
import { type JsonSchema, mapSubschemas, propertiesOf, requiredOf, walkSchema } from "./schema.ts";
import { compileSchema } from "./validator.ts";

const LARGEST = 5000;
const SEEDS = [1, 2, 3, 4, 5];

/** A schema can demand a value of any size in a few bytes, and a sampler would oblige. */
function demandsTooMuch(schema: JsonSchema): boolean {
  let items = 1;
  let length = 0;
  walkSchema(schema, ({ minItems, minLength, minProperties, pattern }) => {
    items *= Math.max(1, Number(minItems ?? minProperties ?? 1));
    const repeats = [...String(pattern ?? "").matchAll(/\{(\d+)/g)].map(([, n]) => Number(n) || 1);
    const byPattern = /\)\{/.test(String(pattern)) ? repeats.reduce((a, b) => a * b, 1) : 0;
    length = Math.max(length, Number(minLength ?? 0), byPattern, ...repeats);
  });
  return items > LARGEST || length > LARGEST;
}

/** The sampler would make up undeclared keys, and take the largest safe integer as a hint. */
function withoutNoise(schema: JsonSchema): JsonSchema {
  const { additionalProperties: _extra, ...plain } = mapSubschemas(schema, withoutNoise);
  if (Number(plain.minimum) <= Number.MIN_SAFE_INTEGER) delete plain.minimum;
  if (Number(plain.maximum) >= Number.MAX_SAFE_INTEGER) delete plain.maximum;
  return plain;
}

type Judge = (value: unknown) => boolean;

/** Compiling a schema costs more than all else here, so it waits until a value needs judging. */
function judgeBy(schema: JsonSchema): Judge {
  let validate: Judge | undefined;
  return (value) => (validate ??= compileSchema(schema))(value);
}

/** The faker picks any size that is allowed, which a roomy `maxItems` and `maxLength` make megabytes. */
function withoutRoomyBounds(schema: JsonSchema): JsonSchema {
  const bounded = mapSubschemas(schema, withoutRoomyBounds);
  for (const [most, least, slack] of [
    ["maxItems", "minItems", 3],
    ["maxLength", "minLength", 200],
  ] as const) {
    if (typeof bounded[most] !== "number") continue;
    bounded[most] = Math.min(bounded[most], Number(bounded[least] ?? 0) + slack);
  }
  return bounded;
}

/** A small valid value, if one can be made. `accepts` is the generated code's own validator. */
export function validSample(schema: JsonSchema, accepts?: Judge): { value: unknown } | undefined {
  if (demandsTooMuch(schema)) return undefined;
  const fits = judgeBy(schema);
  const plain = withoutNoise(schema);
  // The sampler's values are readable and ordinary, so any validator judges them alike. The faker
  // also knows patterns and combinations, but its values are odd and must satisfy both.
  const readable = attempt(() => sample(plain, { skipNonRequired: true, quiet: true }, plain));
  if (readable && (accepts ?? fits)(readable.value)) return readable;
  for (const seed of SEEDS) {
    const options = { seed, optionalsProbability: seed < 4 ? 0 : 0.5, maxDepth: 70 };
    const random = attempt(() => generateSync(withoutRoomyBounds(schema), options));
    if (random && fits(random.value) && (accepts?.(random.value) ?? true)) return random;
  }
  return undefined;
}

/** Both libraries give up on a schema by throwing. */
function attempt(make: () => unknown): { value: unknown } | undefined {
  try {
    return { value: JSON.parse(JSON.stringify(make())) };
  } catch {
    return undefined;
  }
}

/** Arguments that an input schema refuses, if it refuses any of the obvious ones. */
export function invalidArguments(schema: JsonSchema): Record<string, unknown> | undefined {
  if (requiredOf(schema).length > 0) return {};
  const fits = judgeBy(schema);
  return Object.keys(propertiesOf(schema))
    .slice(0, 20)
    .flatMap((name) => [{ [name]: 0.5 }, { [name]: "wrong" }])
    .find((candidate) => !fits(candidate));
}

/** A valid value for a prompt's argument or a URI's variable, as the text that travels. */
export function textSample(type: JsonSchema | undefined): string {
  if (type?.type === "array") return textSample(type.items as JsonSchema);
  if (!type || (type.type === "string" && !type.enum && !type.format)) return "example";
  return String(validSample(type)?.value ?? "example");
}
