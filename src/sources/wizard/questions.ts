// Asking for one answer, checked as it is typed.
import { input } from "@inquirer/prompts";
import { InputError } from "../../blueprint/errors.ts";

/** `check` refuses an answer by throwing an InputError, whose text is shown under the question. */
export async function askText(
  message: string,
  check: (text: string) => unknown = () => {},
  preset?: string,
): Promise<string> {
  const answer = await input({
    message,
    default: preset,
    async validate(text) {
      try {
        await check(text.trim());
        return true;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const problem = error.message.replace(/^[^\n]*?column \d+: /, "").split("\n")[0];
        return `${problem?.replace(/([^.?])$/, "$1.")} ${error.fix?.replace(/^A signature reads.*/, "") ?? ""}`;
      }
    },
  });
  return answer.trim();
}
