export * from "./stdio.both.ts";
