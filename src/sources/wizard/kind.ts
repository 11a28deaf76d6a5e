import { select } from "@inquirer/prompts";
import { type Kind, kinds } from "../../blueprint/types.ts";

export const askKind = (): Promise<Kind> =>
  select({ message: "What do you want to add?", choices: kinds.map((value) => ({ value })) });
