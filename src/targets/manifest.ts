import { formatManifest } from "../../templates/typescript/base/scripts/manifest-format.ts";
import { type GeneratedFile, MANIFEST_FILE } from "../blueprint/files.ts";
import type { Listing } from "../blueprint/types.ts";

/** Made by the very code that generated projects run, so that both write the same bytes. */
export const manifestFile = (listing: Listing): GeneratedFile => ({
  path: MANIFEST_FILE,
  content: formatManifest({ ...listing, format: 1 }),
  owner: "derived",
});
