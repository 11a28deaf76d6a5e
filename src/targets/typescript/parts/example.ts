import type { Part } from "../part.ts";

export const example: Part = { applies: () => false, overlay: () => ({}) };
