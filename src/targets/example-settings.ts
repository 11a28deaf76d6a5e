import type { SettingGroup } from "./env-example.ts";

/** The weather example reads the same settings in every language. */
export const weatherSettings: SettingGroup = {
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
};
