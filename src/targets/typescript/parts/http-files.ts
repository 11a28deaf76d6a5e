import type { GeneratedFile } from "../../../blueprint/files.ts";
import { templates } from "../templates.ts";

/** A file that only some HTTP projects get. With a `choice`, `a.ts` comes from `a.CHOICE.ts`. */
export function httpFile(path: string, choice?: string): GeneratedFile {
  const from = choice ? path.replace(/\.ts$/, `.${choice}.ts`) : path;
  return { path, content: templates.text(`http-variants/${from}`), owner: "managed" };
}
