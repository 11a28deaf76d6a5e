import type { Project, ToolEntry } from "../../blueprint/types.ts";
import { placeholderTool } from "./placeholder-tool.ts";
import type { EntrySource } from "./source.ts";

export function toolSource(project: Project, entry: ToolEntry): EntrySource {
  return placeholderTool(project, entry);
}
