// TOML allows a key once. If both sides add it, in different places, merging by lines keeps both.
import { parse } from "smol-toml";
import { mergeText, type Sides, wholeConflict } from "./text.ts";

function parses(text: string): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}

export function mergeToml(path: string, sides: Sides): ReturnType<typeof mergeText> {
  const merged = mergeText(path, sides);
  if (merged.conflict || parses(merged.content) || !parses(sides.current)) return merged;
  return { content: wholeConflict(sides), conflict: true };
}
