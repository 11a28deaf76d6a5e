// Bundles the CLI into dist/, in chunks that load only when a command needs them.
import { join } from "node:path";
import fs from "fs-extra";
import Handlebars from "handlebars";
import { build, type Plugin } from "rolldown";
import { compileOptions } from "../src/targets/template-options.ts";
import { plainFiles, templateSources } from "../src/targets/template-store.ts";
import { bundledLicences } from "./licences.ts";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");

/**
 * Templates go in precompiled, so that no run loads Handlebars' compiler. Plain files go into one
 * text file, so that no run parses those that it does not use.
 */
const embedTemplates: Plugin = {
  name: "embed-templates",
  load(id) {
    if (!id.endsWith("template-store.ts")) return undefined;
    const compiled = Object.entries(templateSources).map(
      ([path, source]) =>
        `${JSON.stringify(path)}: () => (${Handlebars.precompile(source, compileOptions)})`,
    );
    let end = 0;
    const spans = Object.entries(plainFiles).map(([path, text]) => [
      path,
      end,
      (end += Buffer.byteLength(text)),
    ]);
    this.emitFile({
      type: "asset",
      fileName: "templates.txt",
      source: Object.values(plainFiles).join(""),
    });
    return `
      import { readFileSync } from "node:fs";
      import runtime from "handlebars/runtime";
      const engine = runtime.create();
      const compiled = { ${compiled.join()} };
      const bytes = readFileSync(__dirname + "/templates.txt");
      export const plainFiles = {};
      for (const [path, start, end] of ${JSON.stringify(spans)}) {
        const get = () => bytes.toString("utf8", start, end);
        Object.defineProperty(plainFiles, path, { get, enumerable: true });
      }
      export const templatePaths = Object.keys(compiled);
      export const compileTemplate = (path) => engine.template(compiled[path]());`;
  },
};

fs.emptyDirSync(dist);
const { output } = await build({
  cwd: root,
  input: "src/cli.ts",
  platform: "node",
  resolve: { mainFields: ["module", "main"] },
  transform: { target: "node20" },
  // The editor prompt is never used, and would bring half a megabyte of character sets.
  treeshake: {
    moduleSideEffects: (id) =>
      /editor|iconv-lite|chardet|safer-buffer/.test(id.slice(root.length)) ? false : undefined,
  },
  checks: { ineffectiveChunkOptimization: false },
  plugins: [embedTemplates],
  output: {
    dir: dist,
    // Node's loader for ES modules would take longer than the rest of a default scaffold.
    format: "cjs",
    dynamicImportInCjs: false,
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    // One file for all that every run loads.
    codeSplitting: { groups: [{ name: "start", tags: ["$initial"] }] },
    minify: true,
    comments: false,
  },
});
const bundled = output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
fs.writeFileSync(join(dist, "LICENSES.txt"), bundledLicences(bundled));
