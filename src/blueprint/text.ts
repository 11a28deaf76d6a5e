import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "./errors.ts";

/** A file's text. `source` names the file in the error. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${source} is not UTF-8 text.`, "Save it with the UTF-8 encoding.");
  }
}
