import { ENV_EXAMPLE_FILE, type GeneratedFile } from "../blueprint/files.ts";
import type { Setting } from "../blueprint/types.ts";

export interface DocumentedSetting extends Setting {
  /** The value that applies when it is not set. */
  preset?: string;
}

export interface SettingGroup {
  title: string;
  settings: DocumentedSetting[];
}

/** The heading of the settings that the server's own code reads, as opposed to its transport's. */
export const OWN_SETTINGS = "This server";

/** A required setting reads `NAME=`, an optional one `# NAME=default`, and a heading `## Title`. */
export function envExample(groups: SettingGroup[]): GeneratedFile {
  const blocks = groups.map(({ title, settings }) => {
    const lines = settings.flatMap(({ name, optional, description, preset = "" }) => [
      ...(description ? [`# ${description.replace(/\s+/g, " ").replace(/^(\w+)=/, "$1 =")}`] : []),
      `${optional ? "# " : ""}${name}=${preset}`,
    ]);
    return [`## ${title}`, ...lines].join("\n");
  });
  const intro = "# Copy this file to .env, which git ignores. The real environment wins over it.";
  return {
    path: ENV_EXAMPLE_FILE,
    content: `${[intro, ...blocks].join("\n\n")}\n`,
    owner: "managed",
  };
}
