// Answers 2025-11-25 only.
export { handleSession as handleMcp } from "./sessions.ts";
