import type { Project, ToolEntry } from "../../blueprint/types.ts";
import { apiTool } from "./api-tool.ts";
import { placeholderTool } from "./placeholder-tool.ts";
import type { EntrySource } from "./source.ts";

export function toolSource(project: Project, entry: ToolEntry): EntrySource {
  const { operation } = entry;
  return operation ? apiTool(project, entry, operation) : placeholderTool(project, entry);
}
