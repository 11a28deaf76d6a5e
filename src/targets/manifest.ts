import { formatManifest } from "../../templates/typescript/base/scripts/manifest-format.ts";
import { type GeneratedFile, MANIFEST_FILE } from "../blueprint/files.ts";
import type { Listing } from "../blueprint/types.ts";

export { differences } from "../../templates/typescript/base/scripts/manifest-format.ts";

export const MANIFEST_FORMAT = 1;

/** Made by the very code that generated projects run, so that both write the same bytes. */
export const manifestFile = (listing: Listing): GeneratedFile => ({
  path: MANIFEST_FILE,
  content: formatManifest({ ...listing, format: MANIFEST_FORMAT }),
  owner: "derived",
});
