import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of every package that has a file among `inputs`, as one text. */
export function bundledLicences(inputs: string[]): string {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input.replaceAll("\\", "/"))?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice|third-party-notices)/i.test(file))
      .map(read);
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return notices.join(`\n\n${"-".repeat(80)}\n\n`);
}
