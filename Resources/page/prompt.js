// The line at which Swift and commands are typed, with its history.
import { one } from "./dom.js";
import { identityKey } from "./identity.js";
import { stored } from "./storage.js";

const mostRemembered = 100;

const field = /** @type {HTMLTextAreaElement} */ (one("#line"));
const storageKey = `prompt ${identityKey}`;
/** @type {{ history: string[], text: string }} */
const saved = stored.get(storageKey) ?? { history: [], text: "" };
/** Which line of the history is shown. One past its end is the line being typed. */
let place = saved.history.length;

/** @type {(text: string) => void} */
function show(text) {
  if (field.value !== text) field.value = text;
  field.rows = Math.min(text.split("\n").length, 8);
  if (place === saved.history.length) saved.text = text;
  stored.set(storageKey, { history: latestHistory(), text: saved.text });
}

/** @type {() => string[]} Another page of the same person's may have added to it. */
const latestHistory = () => stored.get(storageKey)?.history ?? saved.history;

/** @type {(history: string[]) => void} */
function setHistory(history) {
  saved.history = history.slice(-mostRemembered);
  place = saved.history.length;
  stored.set(storageKey, saved);
}

/** @type {(offset: number) => void} */
function recall(offset) {
  place = Math.min(Math.max(place + offset, 0), saved.history.length);
  show(saved.history[place] ?? saved.text);
}

/** @type {() => void} Puts the last input back, to be finished on further lines. */
export function continueInput() {
  const unfinished = saved.history.at(-1) ?? "";
  setHistory(saved.history.slice(0, -1));
  show(`${unfinished}\n${field.value}`);
}

/** @type {(enter: (line: string) => Promise<boolean>) => void} `enter` says whether the server took the line. */
export function onLine(enter) {
  const form = /** @type {HTMLFormElement} */ (field.form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const line = field.value;
    setHistory(line.trim() ? [...latestHistory(), line] : latestHistory());
    show("");
    if (!(await enter(line)) && !field.value) show(line);
  });
  field.addEventListener("input", () => show(field.value));
  field.addEventListener("keydown", (event) => {
    // Enter also ends a syllable of Korean.
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const isOnFirstLine = !field.value.slice(0, field.selectionStart).includes("\n");
    const isOnLastLine = !field.value.slice(field.selectionEnd).includes("\n");
    if (event.key === "Enter") form.requestSubmit();
    else if (event.key === "ArrowUp" && isOnFirstLine) recall(-1);
    else if (event.key === "ArrowDown" && isOnLastLine) recall(1);
    else return;
    event.preventDefault();
  });
  show(saved.text);
}

/** @type {() => void} The next person at this browser must not be able to read it. */
export const forgetHistory = () => stored.set(storageKey, null);
