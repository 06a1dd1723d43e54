// Text that the server does not have yet. Each open page keeps its own in the browser, so that none replaces another's.
import { identityKey } from "./identity.js";
import { stored } from "./storage.js";

/** @typedef {{ text: string, version: string }} Draft The version is that of the file that the text began from. */

const thisPage = Math.random().toString(36).slice(2);

/** @type {(step: string) => string} */
const stemOf = (step) => `draft ${identityKey} ${step}`;

/** @type {(step: string, draft: Draft | null) => void} */
export const keepDraft = (step, draft) => stored.set(`${stemOf(step)} ${thisPage}`, draft);

/** @type {(step: string) => (Draft & { forget: () => void })[]} Those that any page has left of a step's file. */
export function draftsOf(step) {
  const keys = stored.keys(stemOf(step)).filter((key) => `${key} `.startsWith(`${stemOf(step)} `));
  return keys.map((key) => ({ ...stored.get(key), forget: () => stored.set(key, null) }));
}
