import type { Part } from "../part.ts";

export const ci: Part = { applies: () => false, overlay: () => ({}) };
