// For the schemas that zod cannot express whole. They are listed and enforced as written.
import * as mcp from "@modelcontextprotocol/server";

/** `T` is what a valid value looks like to TypeScript: keep it in step with the schema. */
export function jsonSchema<T>(schema: Record<string, unknown>): mcp.StandardSchemaWithJSON<T, T> {
  const properties = Object.entries((schema.properties ?? {}) as Record<string, object>);
  // Compiled at the first call, since compiling every tool's schema would slow each start.
  let compiled: mcp.StandardSchemaWithJSON<T, T> | undefined;

  function validate(
    value: unknown,
  ): ReturnType<mcp.StandardSchemaV1<T, T>["~standard"]["validate"]> {
    compiled ??= mcp.fromJsonSchema<T>(schema as mcp.JsonSchemaType);
    const check = compiled["~standard"].validate;
    if (typeof value !== "object" || value === null || Array.isArray(value)) return check(value);

    // Without a prototype, a missing argument named `constructor` is seen to be missing.
    const given = Object.assign(Object.create(null), value);
    const result = check(given);
    if (result instanceof Promise || result.issues) return result;
    const filled = { ...given };
    for (const [name, property] of properties) {
      const { default: preset } = Object(property);
      if (!(name in given) && preset != null) filled[name] = structuredClone(preset);
    }
    return { value: filled };
  }

  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "mcp", validate, jsonSchema } };
}
