// Signs in, and then hands over to the router.

import { connection, hasCode, SECRET_KEY } from "./api/http.js";
import { currentSession, signIn } from "./api/session.js";
import { ROOT } from "./shell/address.js";
import { frame } from "./shell/frame.js";
import { route } from "./shell/router.js";
import { signInPage } from "./shell/sign-in.js";
import { applyTheme } from "./shell/theme.js";
import { el, fill } from "./ui/dom.js";

/** The page that asked for a sign-in. The link from `kemudi dashboard` leads back to it. */
const WANTED_KEY = "kemudi.wanted";
const WANTED_MILLISECONDS = 10 * 60_000;

const root = document.getElementById("root") ?? document.body;
let signedIn = new AbortController();

/** @param {Session} session */
function enter(session) {
  signedIn.abort();
  signedIn = new AbortController();
  const { signal } = signedIn;
  localStorage.removeItem(WANTED_KEY);
  const main = el("main", { id: "main", tabindex: -1 });
  fill(root, frame(session, main, signal));
  route(main, signal);
  const ended = () => askToSignIn("Your session has ended. Sign in again to go on.");
  connection.addEventListener("signed-out", ended, { signal });
}

/** @param {unknown} [problem] */
function askToSignIn(problem) {
  signedIn.abort();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const wanted = { href: location.pathname + location.search, time: Date.now() };
  if (wanted.href !== ROOT) localStorage.setItem(WANTED_KEY, JSON.stringify(wanted));
  fill(root, signInPage(problem, enter));
}

/** @param {string} code */
async function signInByLink(code) {
  history.replaceState(null, "", location.pathname + location.search);
  const wanted = JSON.parse(localStorage.getItem(WANTED_KEY) ?? "{}");
  const session = await signIn({ code }).catch(async (error) => {
    // A used link is no obstacle to a browser that is still signed in.
    return (hasCode(error, 401) && (await currentSession())) || Promise.reject(error);
  });
  if (location.pathname === ROOT && Date.now() - wanted.time < WANTED_MILLISECONDS) {
    history.replaceState(null, "", wanted.href);
  }
  return session;
}

async function start() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  try {
    const session = await (code ? signInByLink(code) : currentSession());
    if (session) enter(session);
    else askToSignIn();
  } catch (error) {
    askToSignIn(error);
  }
}

applyTheme();
// A link pasted into this tab changes only the fragment. Other tabs share the session.
window.addEventListener("hashchange", start);
window.addEventListener("storage", ({ key }) => key === SECRET_KEY && start());
start();
