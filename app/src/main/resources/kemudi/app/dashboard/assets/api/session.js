import { hasCode, json, SECRET_KEY, send } from "./http.js";

/** @param {{code: string} | {token: string}} proof */
export async function signIn(proof) {
  /** @type {Session & {secret: string}} */
  const { secret, ...session } = await json("/session", { body: proof });
  localStorage.setItem(SECRET_KEY, secret);
  return session;
}

/** @returns {Promise<Session | undefined>} */
export async function currentSession() {
  if (!localStorage.getItem(SECRET_KEY)) return undefined;
  try {
    return await json("/session");
  } catch (error) {
    if (!hasCode(error, 401)) throw error;
    return undefined;
  }
}

export async function signOut() {
  await send("/session", { method: "DELETE" }).catch((error) => {
    if (!hasCode(error, 401)) throw error;
  });
  localStorage.removeItem(SECRET_KEY);
}
