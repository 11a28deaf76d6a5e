/** An HTTP API that tools call. */
export interface Api {
  baseUrl: string;
}

/** One request to the API. */
export interface Operation {
  method: string;
  path: string;
}
