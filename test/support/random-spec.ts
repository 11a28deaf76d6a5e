// A seeded spec with awkward text and schemas in every field. FUZZ_SEED gives another.
import fc from "fast-check";

const seed = Number(process.env.FUZZ_SEED ?? 1);
export const pieces = [
  "\n",
  "\r\n",
  '"',
  "'",
  "`",
  "*/",
  "${1+1}",
  "\\",
  "{{x}}",
  "</script>",
  "\u2028",
  "\u202e",
  "\0",
  "😀",
  "é",
  " ",
  "|",
  "$&",
  "word",
];
const text = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 })
  .map((parts) => parts.join(""));
const key = fc.oneof(
  fc.constantFrom(
    "a",
    "b",
    "per-page",
    "1",
    "class",
    "properties",
    "type",
    "then",
    "constructor",
    "content",
  ),
  text,
);
const small = fc.integer({ min: 0, max: 3 });
const some = (required: any, optional: any) =>
  fc.record(
    { ...required, ...optional },
    { requiredKeys: Object.keys(required), noNullPrototype: true },
  );
const is = fc.constant;

const { object } = fc.letrec<any>((tie) => ({
  schema: fc
    .tuple(
      fc.oneof(
        { maxDepth: 3, depthSize: "small" },
        some({ type: is("string") }, { minLength: small, maxLength: is(9), default: text }),
        some(
          { type: is("string") },
          {
            pattern: fc.constantFrom("^a/b$", "^\\d{2}$", "^\\p{L}+$", "é"),
            format: fc.constantFrom("color", "password"),
          },
        ),
        some(
          {
            type: is("string"),
            format: fc.constantFrom("uri", "email", "uuid", "date", "date-time", "ipv4"),
          },
          {},
        ),
        some(
          { type: fc.constantFrom("integer", "number") },
          { minimum: small, exclusiveMaximum: is(9.5), multipleOf: is(2), default: small },
        ),
        some(
          {
            type: fc.constantFrom(
              "boolean",
              "null",
              "object",
              "array",
              ["string", "null"],
              ["boolean", "number"],
            ),
          },
          { default: fc.constantFrom(null, true, {}, []) },
        ),
        some(
          {
            enum: fc.uniqueArray(fc.oneof(text, small, is(null), is("2")), {
              minLength: 1,
              maxLength: 3,
            }),
          },
          {},
        ),
        some(
          { type: is("string"), enum: fc.uniqueArray(text, { minLength: 1, maxLength: 3 }) },
          {},
        ),
        some({ const: fc.oneof(text, small) }, {}),
        is({}),
        is({ $ref: "#/$defs/point" }),
        some(
          { type: is("array"), items: tie("schema") },
          { minItems: small, maxItems: is(4), default: is([]) },
        ),
        some(
          {
            anyOf: fc.array(fc.oneof(tie("schema"), is({ type: "null" })), {
              minLength: 1,
              maxLength: 3,
            }),
          },
          {},
        ),
        some({ oneOf: fc.array(tie("schema"), { minLength: 2, maxLength: 2 }) }, {}),
        tie("object"),
        fc.constantFrom(
          { $ref: "#/$defs/tree" },
          { not: { type: "string" } },
          { allOf: [{ type: "string" }, { minLength: 1 }] },
        ),
      ),
      some({}, { description: text, title: text }),
    )
    .map(([schema, notes]) => ({ ...(schema as object), ...notes })),
  object: fc
    .tuple(
      fc.dictionary(key, tie("schema"), { maxKeys: 3, noNullPrototype: true }),
      small,
      some({}, { additionalProperties: fc.constantFrom(false, true, { type: "integer" }) }),
    )
    .map(([properties, count, rest]) => ({
      type: "object",
      properties,
      required: Object.keys(properties).slice(0, count),
      ...rest,
    })),
}));
const $defs = {
  point: { type: "object", properties: { x: { type: "number" } }, required: ["x"] },
  tree: { type: "object", properties: { parent: { $ref: "#/$defs/tree" } } },
};
const root = object.map((schema: object) => ({ ...schema, $defs }));
const nested = Array.from({ length: 64 }).reduce(
  (inner) => ({ type: "object", properties: { in: inner }, required: ["in"] }),
  { type: "string" },
);

export const spec = {
  name: `A "server" \${1}`,
  description: pieces.join(""),
  instructions: pieces.join(""),
  tools: fc
    .sample(
      some(
        { description: text, inputSchema: root },
        {
          title: text,
          outputSchema: root,
          _meta: fc.dictionary(text, text, { maxKeys: 2, noNullPrototype: true }),
        },
      ),
      { seed, numRuns: 40 },
    )
    .map((tool: any, index) => ({
      name:
        ["index", "delete", "get-user", "get_user", "getUser", "nul", "7"][index] ?? `t${index}`,
      ...tool,
    }))
    .concat({ name: "nested", inputSchema: nested }),
  resources: fc
    .sample(text, { seed, numRuns: 4 })
    .map((description, n) => ({ name: `r${n} ${pieces[n + 2]}`, uri: `a://b/${n}`, description })),
  prompts: fc.sample(fc.tuple(text, text), { seed, numRuns: 4 }).map(([name, description], n) => ({
    name: `p${n}`,
    description,
    arguments: [{ name, description, required: n > 1 }],
  })),
};
