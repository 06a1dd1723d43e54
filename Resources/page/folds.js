// Folds away the lines of the editor that a step is not about. A click, the cursor or a stepped line opens a fold.

/** @typedef {{ line: number, ch?: number }} Position */
/** @typedef {{ clear: () => void }} Mark */

/**
 * The part of CodeMirror 5 that is used here.
 * @typedef {object} FoldingEditor
 * @property {(from: Position, to: Position, options: object) => Mark} markText
 * @property {(position: Position) => Mark[]} findMarksAt
 */

/**
 * Lines to fold, numbered from 1, and what stands in their place.
 * @typedef {{ first: number, last: number, title: string }} Fold
 */

/** @type {(editor: FoldingEditor, folds: Fold[]) => void} */
export function fold(editor, folds) {
  for (const { first, last, title } of folds) {
    const button = Object.assign(document.createElement("button"), { className: "fold", textContent: title });
    const mark = editor.markText({ line: first - 1, ch: 0 }, { line: last - 1 }, { replacedWith: button, clearOnEnter: true });
    button.addEventListener("click", () => mark.clear());
  }
}

/** @type {(editor: FoldingEditor, index: number) => void} Opens any fold that hides the line with this index. */
export function unfold(editor, index) {
  for (const mark of editor.findMarksAt({ line: index, ch: 0 })) mark.clear();
}
