import { expect, test } from "vitest";
import { changesBetween } from "../../src/check/changes/index.ts";

/** A breaking change starts with "!". */
const between = (before: object, after: object) =>
  changesBetween(before, after).map(({ breaking, message }) => (breaking ? "!" : "") + message);
const tool = (fields: object) => ({ tools: [{ name: "t", ...fields }] });
const object = (properties: object, ...required: string[]) => ({
  type: "object",
  properties,
  required,
});
const text = { type: "string" };
const choice = (...values: string[]) => ({ ...text, enum: values });
const op = (name: string, more: object = {}) => object({ op: { const: name }, ...more });

test.each<[object, object, ...string[]]>([
  [{ type: "number" }, { type: "integer" }, "!type narrowed from number to integer"],
  [{ type: "integer" }, { type: "number" }, "type widened from integer to number"],
  [{ ...text, minLength: 1 }, { type: "number" }, "!type changed from string to number"],
  [{}, text, "!type narrowed from any to string"],
  [{ anyOf: [text, { type: "null" }] }, text, "!type narrowed from string | null to string"],
  [{ anyOf: [text, { type: "null" }] }, { type: ["null", "string"] }],
  [{ anyOf: [text, { type: "number" }] }, { type: ["number", "string"] }],
  [{ anyOf: [text, { type: "number" }] }, text, "!type narrowed from string | number to string"],
  [text, { anyOf: [text, { type: "number" }] }, "type widened from string to string | number"],
  [choice("a", "b"), choice("b", "c"), '!enum narrowed, without "a"', 'enum widened, with "c"'],
  [choice("a", "b"), choice("b", "a")],
  [choice("a", "b"), { oneOf: [{ const: "a" }, { const: "b" }] }],
  [text, choice("a"), '!now only "a"'],
  [choice("a"), text, 'no longer only "a"'],
  [{ maximum: 9 }, { maximum: 5 }, "!maximum changed from 9 to 5"],
  [{ minimum: 9 }, { minimum: 5 }, "minimum changed from 9 to 5"],
  [{}, { maxLength: 0 }, "!maxLength 0 added"],
  [{ type: "integer" }, { type: "integer", maximum: Number.MAX_SAFE_INTEGER }],
  [text, { ...text, format: "uri" }, '!format "uri" added'],
  [{ pattern: "a" }, {}, 'pattern "a" removed'],
  [{ default: 1 }, { default: 2 }, "default changed from 1 to 2"],
  [object({}), { ...object({}), additionalProperties: false }, "!additionalProperties false added"],
  [object({}), { ...object({}), additionalProperties: {} }],
  [{ oneOf: [op("a"), op("b")] }, { oneOf: [op("b"), op("a")] }],
  [
    { oneOf: [op("a"), op("b")] },
    { oneOf: [op("c"), op("a")] },
    '!alternative removed: op "b"',
    'alternative added: op "c"',
  ],
  [
    { ...text, description: "Id", minLength: 1 },
    {
      description: "Id",
      anyOf: [
        { ...text, minLength: 1 },
        { type: "array", items: text },
      ],
    },
    "type widened from string to string | array",
    "alternative added: array",
  ],
  [
    { anyOf: [{ oneOf: [op("a"), op("b"), op("c")] }, { type: "null" }] },
    { anyOf: [{ oneOf: [op("a"), op("b")] }, { type: "null" }] },
    '!alternative removed: op "c"',
  ],
  [
    object({ x: text }),
    { ...object({ x: text }), oneOf: [{ required: ["x"] }, { required: ["y"] }] },
    "!must now match one of several schemas",
  ],
  [op("a"), { oneOf: [op("a"), op("b")] }, 'alternative added: op "b"'],
  [{ oneOf: [op("a"), op("b")] }, op("a"), '!alternative removed: op "b"'],
])("an argument from %j to %j", (before, after, ...expected) => {
  const [old = {}, now = {}] = [before, after].map((a) => tool({ inputSchema: object({ a }) }));
  expect(between(old, now).map((line) => line.replace("argument a: ", ""))).toEqual(expected);
});

test.each<[object, object, string, string]>([
  [object({}), object({ a: text }, "a"), "!new required argument a", "new output field a"],
  [object({}), object({ a: text }), "new optional argument a", "new output field a"],
  [object({ a: text }), object({}), "!argument a removed", "!output field a removed"],
  [
    object({ a: text }),
    object({ a: text }, "a"),
    "!argument a is now required",
    "output field a is now required",
  ],
  [
    object({ a: text }, "a"),
    object({ a: text }),
    "argument a is now optional",
    "!output field a is now optional",
  ],
  [
    object({ a: { items: object({ b: text }) } }),
    object({ a: { items: object({ b: { type: ["string", "null"] } }) } }),
    "argument a[].b: type widened from string to string | null",
    "!output field a[].b: type widened from string to string | null",
  ],
  [
    object({ a: { anyOf: [object({ constructor: text }), { type: "null" }] } }),
    object({ a: { anyOf: [object({}), { type: "null" }] } }),
    "!argument a.constructor removed",
    "!output field a.constructor removed",
  ],
])("from %j to %j, as input and as output", (before, after, asInput, asOutput) => {
  expect(between(tool({ inputSchema: before }), tool({ inputSchema: after }))).toEqual([asInput]);
  expect(between(tool({ outputSchema: before }), tool({ outputSchema: after }))).toEqual([
    asOutput,
  ]);
});

test("references are followed, round a cycle too, and inlining one is no change", () => {
  const ref = { $ref: "#/$defs/Bin" };
  const bins = (size: object) =>
    tool({
      inputSchema: { ...object({ bin: ref }), $defs: { Bin: object({ size, parent: ref }) } },
    });
  expect(between(bins(choice("s", "l")), bins(choice("s")))).toEqual([
    '!argument bin.size: enum narrowed, without "l"',
  ]);
  const referring = tool({ inputSchema: { ...object({ bin: ref }), $defs: { Bin: text } } });
  expect(between(referring, tool({ inputSchema: object({ bin: text }) }))).toEqual([]);
});

test.each([
  [{ readOnlyHint: true }, undefined, "!was read-only, and now writes"],
  [{ readOnlyHint: true }, { readOnlyHint: false }, "!was read-only, and now writes"],
  [{}, { readOnlyHint: true }, "is now read-only"],
  [{ destructiveHint: false }, {}, "!may now destroy data"],
  [{}, { destructiveHint: true }, "annotations: destructiveHint true added"],
  [{ idempotentHint: true }, {}, "!is no longer safe to repeat"],
])("annotations from %j to %j", (before, after, expected) => {
  expect(between(tool({ annotations: before }), tool({ annotations: after }))).toEqual([expected]);
});

test("entries, wording and the server itself", () => {
  const before = {
    name: "s",
    version: "1",
    tools: [{ name: "gone" }, { name: "kept", description: "Old", outputSchema: object({}) }],
    resources: [{ name: "r", uri: "a://r", mimeType: "text/plain" }],
    prompts: [{ name: "p", arguments: [{ name: "x" }] }],
  };
  const after = {
    name: "s",
    version: "2",
    tools: [{ name: "kept", description: "New" }],
    resources: [{ name: "r", uri: "a://r", mimeType: "text/csv" }],
    resourceTemplates: [{ name: "n", uriTemplate: "a://{id}", description: "A note" }],
    prompts: [{ name: "p", arguments: [{ name: "x", required: true }] }],
  };
  expect(changesBetween(before, after)).toMatchObject([
    { kind: "server", message: 'version changed from "1" to "2"', breaking: false },
    { kind: "tool", name: "gone", message: "removed", breaking: true },
    { name: "kept", message: "description changed", before: "Old", after: "New", breaking: false },
    { name: "kept", message: "output schema removed", breaking: true },
    { kind: "resource", name: "a://r", breaking: true },
    { kind: "resource", name: "a://{id}", message: "added", after: "A note", breaking: false },
    { kind: "prompt", name: "p", message: "argument x is now required", breaking: true },
  ]);
});
