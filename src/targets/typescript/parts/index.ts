import type { Part } from "../part.ts";
import { api } from "./api.ts";
import { auth } from "./auth.ts";
import { chat } from "./chat.ts";
import { ci } from "./ci.ts";
import { core, jsonSchema, legacy } from "./core.ts";
import { compose, docker } from "./docker.ts";
import { example } from "./example.ts";
import { http, httpOnly } from "./http.ts";
import { publish } from "./publish.ts";
import { redis } from "./redis.ts";
import { stdio } from "./stdio.ts";

/** In the order in which they are laid over one another. */
export const parts: Part[] = [
  core,
  legacy,
  jsonSchema,
  stdio,
  http,
  httpOnly,
  auth,
  redis,
  docker,
  compose,
  example,
  api,
  chat,
  publish,
  ci,
];
