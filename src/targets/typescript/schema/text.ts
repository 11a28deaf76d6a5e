import type { TextField } from "../../../blueprint/types.ts";
import { keyLiteral, literal } from "../literal.ts";
import { toZod } from "./zod.ts";

const fromText: Record<string, string> = {
  integer: "z.coerce.number().int()",
  number: "z.coerce.number()",
  boolean: "z.stringbool()",
};

/** Zod for values that travel as text: a prompt's arguments or a URI's variables. */
export function textObject(fields: TextField[]): string {
  const members = fields.map(({ name, required, description, type = { type: "string" } }) => {
    const base = fromText[String(type.type)] ?? toZod(type, "input")?.code ?? "z.string()";
    const described = description === undefined ? "" : `.describe(${literal(description)})`;
    return `${keyLiteral(name)}: ${base}${required ? "" : ".optional()"}${described}`;
  });
  return `z.object({ ${members.join(", ")} })`;
}
