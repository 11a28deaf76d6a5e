import type { Part } from "../part.ts";

export const api: Part = { applies: () => false, overlay: () => ({}) };
