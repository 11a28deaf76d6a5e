import type { Project } from "../../../blueprint/types.ts";
import type { SettingGroup } from "../../env-example.ts";
import type { Part } from "../part.ts";

const settings: Partial<Record<NonNullable<Project["example"]>, SettingGroup>> = {
  weather: {
    title: "The weather service",
    settings: [
      { name: "WEATHER_API_URL", optional: true, preset: "https://api.weather.gov" },
      {
        name: "WEATHER_USER_AGENT",
        optional: true,
        description: "Names you to the service, which asks for a web or e-mail address in it.",
      },
      { name: "WEATHER_TIMEOUT_SECONDS", optional: true, preset: "10" },
    ],
  },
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
