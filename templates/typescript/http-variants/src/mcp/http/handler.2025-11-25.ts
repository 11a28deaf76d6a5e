// Answers 2025-11-25 only.
export { closeSessions as closeMcp, handleSession as handleMcp } from "./sessions.ts";
