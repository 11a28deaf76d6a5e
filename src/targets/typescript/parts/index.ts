import type { Part } from "../part.ts";
import { api } from "./api.ts";
import { chat } from "./chat.ts";
import { ci } from "./ci.ts";
import { core, jsonSchema, modernOnly } from "./core.ts";
import { example } from "./example.ts";
import { httpParts } from "./http.ts";
import { publish } from "./publish.ts";
import { stdio } from "./stdio.ts";

/** In the order in which they are laid over one another. */
export const parts: Part[] = [
  core,
  modernOnly,
  jsonSchema,
  stdio,
  ...httpParts,
  example,
  api,
  chat,
  publish,
  ci,
];
