import type { Part } from "../part.ts";

export const chat: Part = { applies: () => false, overlay: () => ({}) };
