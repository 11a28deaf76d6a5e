export { target } from "../typescript/index.ts";
