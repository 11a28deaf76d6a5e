// Names for tools and keys for arguments that every host accepts.
import { nameHash } from "../../blueprint/api-names.ts";
import { nameFault, spellingKey, wordsOf } from "../../blueprint/names.ts";
import type { Endpoint } from "./endpoints.ts";

const LONGEST_KEY = 64;
const isPortable = (name: string): boolean => /^[\w-]+$/.test(name) && !nameFault(name);

const underscored = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .split(/[^A-Za-z0-9]+/)
    .filter(Boolean)
    .join("_");

function plainName({ id = "", method, path }: Endpoint): string {
  const fromId = isPortable(id) ? id : underscored(id);
  if (/[a-z]/i.test(fromId) && isPortable(fromId)) return fromId;
  return wordsOf(`${method} ${path.replaceAll("{", " by ")}`).join("_");
}

/** Given every operation of the document, so that no name depends on which are chosen. */
export function toolNames(endpoints: Endpoint[]): Map<Endpoint, string> {
  const taken = new Set<string>();
  const names = new Map<Endpoint, string>();
  const keepsId = (endpoint: Endpoint): number => Number(plainName(endpoint) === endpoint.id);
  for (const endpoint of endpoints.toSorted((a, b) => keepsId(b) - keepsId(a))) {
    let name = plainName(endpoint);
    while (taken.has(spellingKey(name))) name = `${name}_${nameHash(endpoint.label)}`;
    taken.add(spellingKey(name));
    names.set(endpoint, name);
  }
  return names;
}

const signs: Record<string, string> = { "<": " lt ", ">": " gt ", "+": " plus " };

/**
 * A key for each argument. `place` tells apart two of one name: the first keeps `id`, and the
 * second becomes `body_id`.
 */
export function argumentKeys(wanted: { name: string; place: string }[]): string[] {
  const taken = new Set<string>();
  const claim = (key: string): boolean =>
    isPortable(key) && key.length <= LONGEST_KEY && taken.size < taken.add(key).size;
  const keptNames = wanted.map(({ name }) => claim(name));
  return wanted.map(({ name, place }, index) => {
    if (keptNames[index]) return name;
    const spelt = underscored(name.replace(/[<>+]/g, (sign) => signs[sign] ?? ""));
    const base = spelt.slice(0, LONGEST_KEY - 14).replace(/_$/, "");
    if (claim(base)) return base;
    const placed = base ? `${place}_${base}` : place;
    let key = placed;
    for (let number = 2; !claim(key); number += 1) key = `${placed}_${number}`;
    return key;
  });
}
