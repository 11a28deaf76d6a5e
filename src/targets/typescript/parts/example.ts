import type { Project } from "../../../blueprint/types.ts";
import type { SettingGroup } from "../../env-example.ts";
import { weatherSettings } from "../../example-settings.ts";
import type { Part } from "../part.ts";

const settings: Partial<Record<NonNullable<Project["example"]>, SettingGroup>> = {
  weather: weatherSettings,
  orders: {
    title: "Orders",
    settings: [
      {
        name: "ORDERS_FILE",
        optional: true,
        preset: "data/orders.json",
        description: "Absolute, or relative to the project's root. Its folder must be writable.",
      },
    ],
  },
};

/** The settings that an example's code reads. Its files come from `renderExample`. */
export const example: Part = {
  applies: (project) => project.example !== undefined,
  overlay(project) {
    const group = project.example && settings[project.example];
    return { settings: group ? [group] : [] };
  },
};
