/** Not a dependency: `npx` fetches it when it is first used. */
export const INSPECTOR = "@modelcontextprotocol/inspector@2.12.0";
