// Answers 2026-07-28 only.
export { closeStateless as closeMcp, handleStateless as handleMcp } from "./stateless.ts";
