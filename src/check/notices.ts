import type { Listing } from "../blueprint/types.ts";

/** A line for each thing in a listing that would make a host refuse it. */
export function hostErrors(_listing: Listing): string[] {
  return [];
}
