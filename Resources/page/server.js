// Talks to oplab serve, and says so on the page when it cannot.
import { find, one } from "./dom.js";

/** The server answered, and would not do it. */
export class Refusal extends Error {}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {(sentence: string) => void} */
export function showRefusal(sentence) {
  const alert = find("#refusal") ?? one("#offline");
  alert.textContent = sentence;
  alert.hidden = !sentence;
}

/**
 * Makes a request, as a POST if it has a body. It throws, after telling the user, unless the answer is JSON.
 * @type {(path: string, body?: unknown) => Promise<{ status: number, value: any }>}
 */
export async function request(path, body) {
  let response;
  let text;
  try {
    // A connection that dies without a word must not be waited on for good. The server answers within 20 s.
    const signal = AbortSignal.timeout(30000);
    response = await fetch(path, body === undefined ? { signal } : { signal, method: "POST", body: JSON.stringify(body) });
    text = await response.text();
  } catch (error) {
    one("#offline").hidden = false;
    throw error;
  }
  one("#offline").hidden = true;
  if (response.headers.get("Content-Type") === "application/json") return { status: response.status, value: JSON.parse(text) };
  showRefusal(text);
  throw new Refusal(text);
}

/**
 * For a request whose failure needs nothing beyond what `request` shows.
 * @type {(path: string, body?: unknown) => Promise<any>}
 */
export const ask = (path, body) =>
  request(path, body).then(
    ({ value }) => value,
    () => undefined,
  );

/**
 * What this browser keeps from one load to the next. A private window may refuse, and the page then does without.
 * @type {{ get: (key: string) => any, set: (key: string, value: unknown) => void }}
 */
export const stored = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // The server still has whatever was saved.
    }
  },
};
