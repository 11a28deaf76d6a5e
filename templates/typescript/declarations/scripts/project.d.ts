// Stands in for variants/scripts/project.ts.hbs when the plain templates are type-checked.
import type { VersionNegotiationOptions } from "@modelcontextprotocol/client";
import type { Follower } from "./manifest-format.ts";

export type Revision = "2026-07-28" | "2025-11-25";
export const revisions: [Revision, ...Revision[]];
export const stdioArgs: string[];
export const inspectorPackage: string;
export const followers: Follower[];
export function negotiation(revision: Revision): VersionNegotiationOptions;
