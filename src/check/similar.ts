// Tools that a model would confuse. They are found by key, so the cost grows only with the list.
import { spellingKey, wordsOf } from "../blueprint/names.ts";
import type { ToolDefinition } from "../blueprint/types.ts";
import type { Fault } from "./finding.ts";
import { textOf } from "./wording.ts";
import { isEnglish, termsOf, usualWord } from "./words.ts";

/** The same for `get_user`, `userGet` and `fetch-user`. */
function nameKey(name: string): string {
  if (/[^ -~]/.test(name)) return name;
  const words = wordsOf(name).map(usualWord);
  const hasDirection = words.some((word) => /^(to|from|by|for|of|in|as|\d+)$/.test(word));
  return (hasDirection ? words : words.sort()).join(" ");
}

/** Shorter descriptions have no word to spare, and longer ones would have too many keys. */
const fuzzyLength = { least: 5, most: 40 };

/** Descriptions share a key if they differ in one word at most, and not in one from the name. */
function descriptionKeys(description: string, name: string): string[] {
  if (!isEnglish(description)) return [description];
  const terms = termsOf(description);
  const spellings = `${spellingKey(name)} ${termsOf(name).join(" ")}`;
  const isFuzzy = terms.length >= fuzzyLength.least && terms.length <= fuzzyLength.most;
  const shortened = (isFuzzy ? terms : []).flatMap((term, index) =>
    spellings.includes(term) ? [] : [terms.toSpliced(index, 1)],
  );
  return [terms, ...shortened].map((key) => key.join(" "));
}

/** Gives a function that compares each tool that it is given with those given before. */
export function similarityChecker(): (tool: ToolDefinition) => Fault[] {
  const seen = { name: new Map<string, string>(), description: new Map<string, string>() };
  return ({ name, description }) => {
    const keys = { name: [nameKey(name)], description: descriptionKeys(textOf(description), name) };
    const faults = (["name", "description"] as const).flatMap((field): Fault[] => {
      const twin = keys[field].map((key) => seen[field].get(key)).find(Boolean);
      for (const key of keys[field]) if (key) seen[field].set(key, twin ?? name);
      if (twin === undefined || twin === name) return [];
      return [["similar-tools", field, `is nearly that of ${twin}`]];
    });
    return faults.slice(0, 1);
  };
}
