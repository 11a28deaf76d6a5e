import type { Part } from "../part.ts";

export const publish: Part = { applies: () => false, overlay: () => ({}) };
