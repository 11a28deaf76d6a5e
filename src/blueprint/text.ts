import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "./errors.ts";

/** A file's text. `source` names the file in the error. */
export function decodeText(bytes: Uint8Array, source: string): string {
  const text = legacyHookDecode(bytes);
  // The decoder puts this character in place of bytes that it cannot read.
  const damage = text.indexOf("\uFFFD");
  if (damage === -1 || isUtf8(bytes)) return text;
  const line = text.slice(0, damage).split("\n").length;
  throw new InputError(
    `${source} is not UTF-8 text: see line ${line}.`,
    "Save it with the UTF-8 encoding.",
  );
}
