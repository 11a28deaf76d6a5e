import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";
import style from "../../../templates/typescript/base/dot-prettierrc.json";

/** Formats as the generated project's own Prettier does. Babel's parser is a third of the size. */
export async function formatTypeScript(source: string): Promise<string> {
  return format(source, { ...style, parser: "babel-ts", plugins: [babel, estree] });
}
