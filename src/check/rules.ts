// Every rule that `check` knows. docs/checking.md has the same table, for users.

export type Severity = "error" | "warning";

export interface Rule {
  /** An error makes a host refuse the tool or the whole list. */
  severity: Severity;
  hosts: string[];
  fix: string;
}

const all = ["every host"];
const error = (hosts: string[], fix: string): Rule => ({ severity: "error", hosts, fix });
const warning = (hosts: string[], fix: string): Rule => ({ severity: "warning", hosts, fix });

export const rules = {
  "stdout-noise": error(all, "Print to stderr. Stdout is for protocol messages only."),
  "invalid-entry": error(all, "Give the field the type that the protocol defines."),
  "invalid-schema": error(all, "Correct the schema: it must be valid JSON Schema."),
  "duplicate-name": error(all, "Rename or remove one of them."),
  "tool-name": error(
    ["Claude Desktop", "Cursor", "Codex (OpenAI API)"],
    "Use only letters, digits, _ and -.",
  ),
  "name-length": error(["Claude Code", "Cursor"], "Shorten the tool's name, or the server's."),
  "argument-name": error(
    ["Claude Code", "Claude Desktop (Anthropic API)"],
    "Use 1 to 64 letters, digits, _, . and -.",
  ),
  "root-type": error(
    ["hosts on the TypeScript SDK 1.x"],
    'Give the schema "type": "object", and put any other value under a property.',
  ),
  "root-union": error(
    ["Claude Code (Anthropic API)"],
    "List all the properties at the root, or move the union under one property.",
  ),
  "array-items": error(["VS Code"], 'Say what the array holds, with "items".'),
  "untyped-property": error(["Gemini CLI", "Claude Code"], 'Give the property a "type".'),
  "enum-type": error(
    ["Gemini CLI (Gemini API)"],
    "Use strings, or drop the enum and name the values in the description.",
  ),
  "header-argument": error(
    ["2026-07-28 hosts, over HTTP"],
    "Put x-mcp-header only on string, integer or boolean properties, each with its own header name.",
  ),
  "output-dialect": error(
    ["Claude Desktop", "Claude Code"],
    'Remove "$schema", or name 2020-12 in it.',
  ),
  "description-length": error(
    ["hosts on some OpenAI and Azure models"],
    "Cut it to 1,024 characters. Detail can go in the arguments' descriptions, or in a resource.",
  ),

  "missing-description": warning(all, "Say what it does, and when to use it."),
  "vague-description": warning(all, "Say what it acts on and what it gives back."),
  "no-usage-hint": warning(all, 'Add a sentence such as "Use it when the user asks ...".'),
  "undescribed-argument": warning(all, "Describe the argument, with its format or an example."),
  "generic-name": warning(all, "Name what it acts on: search_invoices rather than search."),
  "similar-tools": warning(all, "Merge them, or say in each description when to prefer it."),
  "too-many-tools": warning(["Cursor", "VS Code"], "Merge related tools, or split the server."),
  "missing-annotations": warning(all, "Set readOnlyHint, and destructiveHint if it writes."),
  "contradictory-annotations": warning(
    all,
    "Correct the hints: hosts rely on them to decide when to ask the user first.",
  ),
  "schema-reference": warning(["Codex"], "Write the schema out in place of the $ref."),
  "nested-union": warning(["Codex"], "Flatten the unions, or split the tool."),
  "instructions-length": warning(["Claude Code"], "Cut the instructions to 2,048 characters."),
  placeholder: warning(all, "Write its code, or remove it."),
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof rules;
export const ruleNames = Object.keys(rules) as RuleName[];
