// Bundles the CLI into dist/, in chunks that load only when a command needs them.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import Handlebars from "handlebars";
import { compileOptions } from "../src/targets/template-options.ts";
import { plainFiles, templateSources } from "../src/targets/template-store.ts";
import { requireBuiltins } from "../templates/typescript/base/scripts/build.ts";
import { bundledLicences } from "./licences.ts";

const root = join(import.meta.dirname, "..");

/** Templates go in precompiled, so that a run loads neither files nor Handlebars' compiler. */
const embedTemplates: esbuild.Plugin = {
  name: "embed-templates",
  setup(bundler) {
    bundler.onLoad({ filter: /template-store\.ts$/ }, () => {
      const compiled = Object.entries(templateSources).map(
        ([path, source]) =>
          `${JSON.stringify(path)}: () => (${Handlebars.precompile(source, compileOptions)})`,
      );
      const contents = `
        import runtime from "handlebars/runtime";
        const engine = runtime.create();
        const compiled = { ${compiled.join()} };
        export const plainFiles = ${JSON.stringify(plainFiles)};
        export const templatePaths = Object.keys(compiled);
        export const compileTemplate = (path) => engine.template(compiled[path]());`;
      return { contents };
    });
  },
};

rmSync(join(root, "dist"), { recursive: true, force: true });
const { metafile } = await esbuild.build({
  absWorkingDir: root,
  entryPoints: ["src/cli.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  platform: "node",
  format: "esm",
  target: "node20",
  mainFields: ["module", "main"],
  legalComments: "none",
  metafile: true,
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
  plugins: [embedTemplates, requireBuiltins],
});
writeFileSync(join(root, "dist/LICENSES.txt"), bundledLicences(root, Object.keys(metafile.inputs)));
