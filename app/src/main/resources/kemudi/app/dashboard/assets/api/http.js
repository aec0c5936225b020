// Calls to the daemon. The cookie alone grants nothing: each call also carries the secret that only
// this origin can read.

export const BASE = "/dashboard/-";
export const SECRET_KEY = "kemudi.secret";

/** Tells the shell of `signed-out`, and whether the cluster is `reachable` or `unreachable`. */
export const connection = new EventTarget();

export class ApiError extends Error {
  /**
   * @param {number} code the HTTP status, or 0 if there was no answer
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {number[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ApiError && codes.includes(error.code);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * A path with a query. Empty values are left out.
 * @param {string} path
 * @param {Query} query
 */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/**
 * @typedef {object} Call
 * @property {string} [method]
 * @property {Query} [query]
 * @property {unknown} [body] a string goes as it is, and anything else as JSON
 * @property {string} [type]
 * @property {string} [accept]
 * @property {AbortSignal} [signal]
 */

/**
 * @param {string} path
 * @param {Call} [call]
 */
export async function send(path, { method, query = {}, body, type, accept, signal } = {}) {
  const headers = new Headers({ Accept: accept ?? "application/json, */*" });
  headers.set("X-Kemudi-Secret", localStorage.getItem(SECRET_KEY) ?? "");
  if (body !== undefined) headers.set("Content-Type", type ?? "application/json");
  const response = await fetch(withQuery(BASE + path, query), {
    method: method ?? (body === undefined ? "GET" : "POST"),
    body: typeof body === "string" ? body : JSON.stringify(body),
    cache: "no-store",
    headers,
    signal,
  }).catch((error) => {
    if (signal?.aborted) throw error;
    connection.dispatchEvent(new Event("unreachable"));
    throw new ApiError(0, "The cluster does not answer. It may be restarting.");
  });
  connection.dispatchEvent(new Event("reachable"));
  if (response.ok) return response;
  if (response.status === 401 && path !== "/session") {
    connection.dispatchEvent(new Event("signed-out"));
  }
  const status = await response.json().catch(() => ({}));
  throw new ApiError(response.status, status.message ?? `The server answered ${response.status}.`);
}

/**
 * @template T
 * @param {string} path
 * @param {Call} [call]
 * @returns {Promise<T>}
 */
export async function json(path, call) {
  return (await send(path, call)).json();
}

/**
 * The lines of a stream, as many at a time as have arrived.
 * @param {Response} response
 */
export async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  try {
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      if (lines.length > 0) yield lines;
    }
    if (rest) yield [rest];
  } finally {
    reader?.cancel().catch(() => {});
  }
}
