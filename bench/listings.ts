import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes a spec whose tools each take the arguments of an ordinary API call, and gives its path. */
export function writeSpec(folder: string, count: number): string {
  const described = (type: object, description: string): object => ({ ...type, description });
  const tools = Array.from({ length: count }, (_, index) => ({
    name: `list_records_${index}`,
    description: `List the records of collection ${index}, newest first. Use it to find a record's id before reading or changing it.`,
    annotations: { readOnlyHint: true, title: `List records ${index}` },
    inputSchema: {
      type: "object",
      properties: {
        owner: described({ type: "string" }, "The account that owns the collection"),
        query: described(
          { type: "string", maxLength: 256 + index },
          "Words that a record must hold",
        ),
        state: described(
          { type: "string", enum: ["open", "closed", "all"] },
          "Which records to list",
        ),
        labels: described(
          { type: "array", items: { type: "string" } },
          "Labels that a record must have",
        ),
        page: described({ type: "number", minimum: 1 }, "The page of results"),
        perPage: described({ type: "number", minimum: 1, maximum: 100 }, "Results on a page"),
      },
      required: ["owner", "query"],
    },
  }));
  const file = join(folder, `spec-${count}.json`);
  writeFileSync(file, JSON.stringify({ tools }, null, 2));
  return file;
}
