import { isDeepStrictEqual } from "node:util";

/** One thing that changed in an entry. */
export interface Difference {
  message: string;
  /** Whether a caller that worked before may fail now, or do harm. */
  breaking: boolean;
  /** The two texts, when it is wording that changed. */
  before?: string;
  after?: string;
}

export type Fields = Record<string, unknown>;

export const harmless = (message: string): Difference => ({ message, breaking: false });
export const breaking = (message: string): Difference => ({ message, breaking: true });

export const changedKeys = (old: Fields, now: Fields): string[] =>
  Object.keys({ ...old, ...now }).filter((key) => !isDeepStrictEqual(old[key], now[key]));

const verbFor = (before: unknown, after: unknown): string =>
  before === undefined ? "added" : after === undefined ? "removed" : "changed";

const LONGEST_VALUE = 60;

/** Short values are quoted, and wording is given whole, since it steers the model. */
export function fieldChange(key: string, before: unknown, after: unknown): Difference {
  const verb = verbFor(before, after);
  if (["description", "title", "instructions"].includes(key)) {
    const [old, now] = [before, after].map((text) => (text === undefined ? text : String(text)));
    return { ...harmless(`${key} ${verb}`), before: old, after: now };
  }
  const values = [before, after].flatMap((value) => JSON.stringify(value) ?? []);
  if (values.some((value) => value.length > LONGEST_VALUE)) return harmless(`${key} ${verb}`);
  return harmless(
    verb === "changed"
      ? `${key} changed from ${values.join(" to ")}`
      : `${key} ${values[0]} ${verb}`,
  );
}

export const about = (subject: string, difference: Difference): Difference => ({
  ...difference,
  message: `${subject}: ${difference.message}`,
});
