// What the registry or a host would refuse in the fields that you wrote. The registry says so only
// after the npm version is out, and that version cannot be published again.

// oxlint-disable-next-line no-explicit-any -- these files may hold anything that you put there.
export type Json = Record<string, any>;

const REGISTRY_KEYS = `$schema _meta description icons name packages remotes repository title
  version websiteUrl`;
const BUNDLE_KEYS = `$schema _meta author compatibility description display_name documentation
  dxt_version homepage icon icons keywords license localization long_description manifest_version
  name privacy_policies prompts prompts_generated repository screenshots server support tools
  tools_generated user_config version`;

function* unknownKeys(file: Json, known: string): Generator<string> {
  for (const key of Object.keys(file)) {
    if (!known.split(/\s+/).includes(key)) yield `"${key}" is not a key of the format`;
  }
}

export function* registryFaults(server: Json): Generator<string> {
  yield* unknownKeys(server, REGISTRY_KEYS);
  const { title, remotes, repository, packages } = server;
  if (title !== undefined && !/^.{1,100}$/su.test(title)) {
    yield "title must have 1 to 100 characters";
  }
  for (const [index, { url }] of (remotes ?? []).entries()) {
    if (!/^https:\/\/(?!(localhost|127\.[\d.]+|\[::1\])([:/]|$))/i.test(url)) {
      yield `remotes[${index}].url must be https, and not on localhost`;
    }
  }
  if (repository && !/^https?:\/\/(www\.)?git(hub|lab)\.com\/[\w./-]+$/.test(repository.url)) {
    yield "repository.url must be a web address such as https://github.com/OWNER/NAME";
  }
  for (const [index, { registryType, version = "" }] of packages.entries()) {
    if (!/^[a-z]+$/.test(registryType ?? "")) {
      yield `packages[${index}].registryType must be a word in lower case, such as npm`;
    }
    if (/^latest$|^[\^~<>=]|[*| ]|\.x$/.test(version)) {
      yield `packages[${index}].version must be one exact version`;
    }
  }
}

export function* bundleFaults(manifest: Json): Generator<string> {
  if (manifest.manifest_version === "0.3") yield* unknownKeys(manifest, BUNDLE_KEYS);
}
