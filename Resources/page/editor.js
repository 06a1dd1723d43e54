// The editor, and the file behind it. Text that the server does not have yet is also kept in the browser, and a save
// names the version that it began from, so that neither a reload nor an edit made elsewhere loses anything.
import { all, offerFile, onClick, one } from "./dom.js";
import { draftsOf, keepDraft } from "./drafts.js";
import { fold, unfold } from "./folds.js";
import { request } from "./server.js";

/**
 * A step's file, as the server gives it.
 * @typedef {{ name: string, text: string, version: string, path?: string, given?: string, line?: number, folds?: import("./folds.js").Fold[], note?: string }} File
 */

/**
 * The part of CodeMirror 5 that is used here.
 * @typedef {object} CodeEditor
 * @property {() => string} getValue
 * @property {(text: string) => void} setValue
 * @property {(name: string, value: unknown) => void} setOption
 * @property {(event: string, handle: (editor: CodeEditor, change: { origin?: string }) => void) => void} on
 * @property {(command: string) => void} execCommand
 * @property {() => boolean} somethingSelected
 * @property {() => void} focus
 * @property {() => void} refresh
 * @property {() => void} clearHistory
 * @property {() => number} lineCount
 * @property {() => unknown} getCursor
 * @property {(position: unknown, character?: number, options?: object) => void} setCursor
 * @property {() => { top: number, clientHeight: number }} getScrollInfo
 * @property {(left: number, top: number) => void} scrollTo
 * @property {(line: number, mode: string) => number} heightAtLine
 * @property {(position: { line: number, ch: number }, margin: number) => void} scrollIntoView
 * @property {(line: number, element: HTMLElement) => { clear: () => void }} addLineWidget
 * @property {(line: number, where: string, name: string) => unknown} addLineClass
 * @property {(line: unknown, where: string, name: string) => void} removeLineClass
 */

const savePauseMilliseconds = 500;
const refreshMilliseconds = 3000;

const section = one(".editor");
/** @type {CodeEditor & import("./folds.js").FoldingEditor} */
const code = Reflect.get(window, "CodeMirror")(one("#code"), {
  mode: "swift",
  lineNumbers: true,
  lineWrapping: true,
  indentUnit: 4,
  matchBrackets: true,
  readOnly: true,
  // iOS builds a Hangul syllable by rewriting the text before the cursor, which fails in the contenteditable element that
  // CodeMirror would use there, since it redraws that after every key.
  inputStyle: "textarea",
  screenReaderLabel: section.dataset.label,
  extraKeys: {
    Tab: () => code.execCommand(code.somethingSelected() ? "indentMore" : "insertSoftTab"),
    "Shift-Tab": "indentLess",
    "Ctrl-/": "toggleComment",
    "Cmd-/": "toggleComment",
    "Ctrl-S": () => synchronize(),
    "Cmd-S": () => synchronize(),
    Esc: () => one(".primary", section).focus(),
  },
});
new ResizeObserver(() => code.refresh()).observe(one("#code"));

/** The step that the page is at, and the one whose file the editor has. They differ while that is loading. */
let wantedStep = "";
let step = "";
/** The version that the editor's text began from, and that text if it is known. */
let base = { version: "", text: /** @type {string | null} */ ("") };
let saveTimer = 0;
/** Requests about the file are made one at a time. */
let queue = Promise.resolve();
/** @type {{ clear: () => void }[]} */
let pins = [];
/** @type {unknown} */
let steppedLine = null;

const isUnsaved = () => code.getValue() !== base.text;

/** @type {(note?: string) => void} */
function showState(note) {
  keepDraft(step, isUnsaved() ? { text: code.getValue(), version: base.version } : null);
  const usual = section.dataset.hasCopy ? section.dataset.saved : "";
  one("#save-state").textContent = note ?? (isUnsaved() ? section.dataset.unsaved : usual) ?? "";
  one("#save-state").classList.toggle("long", Boolean(note));
}

/** @type {(text: string) => void} */
function replaceText(text) {
  if (text === code.getValue()) return;
  const [cursor, scroll] = [code.getCursor(), code.getScrollInfo()];
  code.setValue(text);
  code.setCursor(cursor, 0, { scroll: false });
  code.scrollTo(0, scroll.top);
}

/** @type {(file: File) => void} */
function setBase(file) {
  base = { version: file.version, text: file.text };
  one("#file-name").textContent = file.name;
  one("#file-name").title = file.path ?? "";
  section.dataset.name = file.name;
  one("#conflict").hidden = true;
}

/** @type {(text: string) => Promise<void>} Has the server write a text beside the step's file, which stays as it is. */
async function keepAsBackup(text) {
  const { value: kept } = await request("/file", { step, text, base: "", keep: "theirs" });
  showState(kept.note);
}

/** @type {() => Promise<void>} */
async function load() {
  const loading = wantedStep;
  /** @type {{ value: File }} */
  const { value: file } = await request(`/file?first=yes&step=${encodeURIComponent(loading)}`);
  step = loading;
  setBase(file);
  const [draft, ...others] = draftsOf(step);
  draft?.forget();
  if (draft && draft.text !== file.text && draft.version !== file.version) base = { version: draft.version, text: null };
  code.setValue(draft?.text ?? file.text);
  code.clearHistory();
  if (code.getValue() === file.text) fold(code, file.folds ?? []);
  code.setCursor((file.line ?? 1) - 1, 0, { scroll: false });
  code.scrollTo(0, code.heightAtLine(Math.max((file.line ?? 1) - 2, 0), "local"));
  code.setOption("readOnly", false);
  section.dataset.step = step;
  section.dataset.hasCopy = "";
  one("#given").innerHTML = file.given ?? "";
  showState();
  showPins();
  // The editor holds one text, so any that other pages left become backups.
  for (const other of others) {
    await keepAsBackup(other.text);
    other.forget();
  }
}

/** @type {(keep?: string) => Promise<void>} `keep` is the version that was chosen in a conflict. */
async function save(keep) {
  const text = code.getValue();
  /** @type {{ status: number, value: File }} */
  const { status, value: file } = await request("/file", { step, text, base: base.version, keep });
  if (status === 409) {
    one("#conflict").hidden = false;
    // Another page may have taken this one's draft for a forgotten one.
    showState();
    return;
  }
  const wasTypedIn = code.getValue() !== text;
  setBase(file);
  if (!wasTypedIn) replaceText(file.text);
  section.dataset.hasCopy = "yes";
  showState(file.note);
}

/** @type {() => Promise<void>} Takes in an edit that was made elsewhere. */
async function refresh() {
  /** @type {{ value: File }} */
  const { value: file } = await request(`/file?step=${encodeURIComponent(step)}`);
  if (isUnsaved() || file.version === base.version) return;
  setBase(file);
  replaceText(file.text);
  showState();
}

/** @type {(job: () => Promise<void>) => Promise<void>} A failure has been shown already, and the text is still here. */
const enqueue = (job) => (queue = queue.then(job).catch(() => undefined));

/**
 * Brings the editor and the server into line, and says whether they are.
 * @type {(options?: { refreshes: boolean }) => Promise<boolean>}
 */
export async function synchronize(options) {
  clearTimeout(saveTimer);
  await enqueue(async () => {
    if (step !== wantedStep) {
      // Text that cannot be saved now stays in the browser until its step is opened again.
      if (isUnsaved()) await save().catch(() => undefined);
      await load();
    }
    if (isUnsaved()) await save();
    else if (step && options?.refreshes) await refresh();
  });
  return !isUnsaved();
}

/** @type {() => Promise<void>} Gives the server the editor's text: as the file, or as a backup during a conflict. */
export async function handInText() {
  if (!(await synchronize())) await enqueue(() => keepAsBackup(code.getValue()));
}

/** @type {(key: string) => void} */
export function openFile(key) {
  wantedStep = key;
  if (key !== step) code.setOption("readOnly", true);
  synchronize();
}

export const focusEditor = () => code.focus();

/** @type {() => void} */
export function giveRoomToRun() {
  one("#code").classList.remove("typed-in");
}

/** @type {() => Promise<void>} */
export async function resetFile() {
  if (!(await synchronize())) return;
  await enqueue(async () => {
    /** @type {{ value: File }} */
    const { value: file } = await request("/reset", wantedStep);
    // A file that could not be read was never loaded.
    if (step !== wantedStep) await load();
    setBase(file);
    replaceText(file.text);
    showState(file.note);
  });
}

/** @type {(element: HTMLElement) => boolean} Whether an element of a run is about the very text in the editor. */
const isAboutEditor = (element) => !isUnsaved() && element.dataset.source === base.version;

/** @type {() => void} Shows the page's findings and the compiler's errors at their lines. */
export function showPins() {
  for (const pin of pins) pin.clear();
  const elements = all(".output [data-pin]").filter(isAboutEditor);
  const lines = elements.map((element) => Math.min(Number(element.dataset.pin), code.lineCount()) - 1);
  pins = elements.map((element, index) => {
    const widget = document.createElement("div");
    widget.className = element.closest(".warning") ? "pin warning" : "pin";
    widget.textContent = element.textContent;
    unfold(code, lines[index]);
    return code.addLineWidget(lines[index], widget);
  });
  if (lines.length > 0) code.scrollIntoView({ line: lines[0], ch: 0 }, code.getScrollInfo().clientHeight / 3);
}

/**
 * Marks the line of a run's source that stepping has reached, and says whether the editor has that source.
 * @type {(line: HTMLElement | null) => boolean}
 */
export function showSteppedLine(line) {
  if (steppedLine) code.removeLineClass(steppedLine, "background", "here");
  steppedLine = null;
  if (!line?.parentElement || !isAboutEditor(line.parentElement)) return false;
  const index = Number(line.dataset.line) - 1;
  unfold(code, index);
  steppedLine = code.addLineClass(index, "background", "here");
  code.scrollIntoView({ line: index, ch: 0 }, code.getScrollInfo().clientHeight / 3);
  return true;
}

code.on("change", (_, change) => {
  if (change.origin === "setValue") return;
  one("#code").classList.add("typed-in");
  showState();
  clearTimeout(saveTimer);
  saveTimer = setTimeout(synchronize, savePauseMilliseconds);
});
code.on("focus", () => one("#code").classList.add("typed-in"));
setInterval(() => document.hidden || synchronize({ refreshes: true }), refreshMilliseconds);

onClick("#keep-mine", () => enqueue(() => save("mine")).then(focusEditor));
onClick("#take-theirs", () => enqueue(() => save("theirs")).then(focusEditor));
onClick("#reset", resetFile);
onClick("#download", () => offerFile(section.dataset.name ?? "main.swift", new Blob([code.getValue()])));
