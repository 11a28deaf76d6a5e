// The errors that creating and adding print. Their input is valid already, so no validator loads.
import type { Listing } from "../blueprint/types.ts";
import { type Finding, findingsOf, groupFindings } from "./finding.ts";
import { portabilityFaults } from "./portability.ts";

/** A line for each kind of thing in a listing that would make a host refuse it. */
export function hostErrors(
  listing: Listing,
  counts: (finding: Finding) => boolean = () => true,
): string[] {
  const errors = listing.tools
    .flatMap((tool) =>
      findingsOf({ kind: "tool", name: tool.name }, portabilityFaults(tool, listing.name ?? "")),
    )
    .filter((finding) => finding.severity === "error" && counts(finding));
  return groupFindings(errors, 3).map(({ rule, lines, hosts, fix }) => {
    const more = lines.length > 1 ? ` (and ${lines.length - 1} more: run check)` : "";
    return `[${rule}] ${lines[0]}${more}. Refused by ${hosts.join(", ")}. ${fix}`;
  });
}
