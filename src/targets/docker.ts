import { servesHttp } from "../blueprint/project.ts";
import type { Project } from "../blueprint/types.ts";

/** What `docker run` needs to serve a project's image on this machine. */
export function runFlags(project: Project): string {
  if (!servesHttp(project)) return "-i";
  // The settings of .env are for this machine, where HOST is loopback.
  const flags = "-e HOST=0.0.0.0 -e PORT=3000 -p 127.0.0.1:3000:3000";
  return project.auth === "none" ? `-e ALLOW_UNAUTHENTICATED=true ${flags}` : flags;
}
