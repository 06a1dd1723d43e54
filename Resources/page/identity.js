// Who a page belongs to. The browser remembers each person's secret, and the page's address says only whose to use, so
// any number of people can share a browser, and neither a projector nor another port ever sees a secret.
import { onClick } from "./dom.js";
import { stored } from "./storage.js";

/** @typedef {{ key: string, secret: string, label: string, firstPage: string }} Identity */

const prefix = "identity ";
const { identity = "", secret = "", label = "", firstPage = "/", path = "/" } = document.body.dataset;

/** Names the person whose page this is. */
export const identityKey = identity;

/** @type {(key: string) => Identity | null} */
export const recall = (key) => stored.get(prefix + key);

/** @type {() => Identity[]} */
export const everyoneRemembered = () => stored.keys(prefix).map(stored.get).filter(Boolean);

/** @type {(page: string, key: string) => string} */
export const addressOf = (page, key) => `${page}?as=${encodeURIComponent(key)}`;

/** @type {() => string} Another tab may have been given a newer secret since this page was loaded. */
export const currentSecret = () => recall(identityKey)?.secret ?? secret;

/** @type {(beforeSigningOut?: () => Promise<unknown>) => void} Remembers this page's person, until they sign out. */
export function signIn(beforeSigningOut) {
  stored.set(prefix + identityKey, { key: identityKey, secret, label, firstPage });
  history.replaceState(null, "", addressOf(path, identityKey) + location.hash);
  onClick("#sign-out", async () => {
    await beforeSigningOut?.();
    stored.set(prefix + identityKey, null);
    location.replace("/");
  });
  window.addEventListener("storage", (event) => {
    if (event.key === prefix + identityKey && event.newValue === null) location.replace("/");
  });
}
