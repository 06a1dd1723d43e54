// Draws the picture of the queues. oplab lays out every frame, and this only moves the sprites from one to the next.
import { all, one } from "./dom.js";

/** The milliseconds that a notification flies for, and that anything else takes to move. */
const flight = 450;
const move = 400;

/** @type {(point: string | undefined) => string} */
const translation = (point = "0 0") => `translate(${point.split(" ").map(Number).join("px, ")}px)`;

/** @type {(frame: Element) => number} */
const heightOf = (frame) => Number(frame.getAttribute("viewBox")?.split(" ")[3]);

export class Stage {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    this.svg = one(".stage", figure);
    /** The tallest frame so far. The stage keeps that height, so that the buttons below it stay where they are. */
    this.height = 0;
    /** @type {Map<string, { source: Element, copy: HTMLElement }>} What is on the stage, by its key. */
    this.shown = new Map();
    /** The label of the token that was clicked, or nothing to follow the run. */
    this.chosen = "";
    this.svg.addEventListener("click", (event) => this.choose(event));
    this.svg.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && this.choose(event));
  }

  /** @type {(frames: Element[]) => void} */
  makeRoomFor(frames) {
    this.height = frames.reduce((height, frame) => Math.max(height, heightOf(frame)), this.height);
  }

  /** @type {(frames: HTMLElement[]) => void} Shows the last of some frames, each of which has only what it changes. */
  show(frames) {
    /** @type {Map<string, HTMLElement>} */
    const sprites = new Map();
    for (const frame of frames) {
      for (const key of (frame.dataset.gone ?? "").split(" ")) sprites.delete(key);
      for (const sprite of all(":scope > g", frame)) sprites.set(sprite.dataset.sprite ?? "", sprite);
    }
    this.makeRoomFor(frames);
    const viewBox = frames.at(-1)?.getAttribute("viewBox") ?? "0 0 1 0";
    this.svg.setAttribute("viewBox", viewBox);
    this.svg.setAttribute("preserveAspectRatio", "xMinYMin");
    this.svg.style.aspectRatio = `${viewBox.split(" ")[2]} / ${Math.max(this.height, 1)}`;
    one(".spoken", this.figure).textContent = frames.at(-1)?.getAttribute("aria-label") ?? "";
    this.place(sprites);
    this.markChosen();
  }

  /** @type {(sprites: Map<string, HTMLElement>) => void} */
  place(sprites) {
    const before = this.shown;
    const focused = [...before].find(([, { copy }]) => copy === document.activeElement)?.[0];
    const isStill = before.size === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches;
    // The queue acts once the notification has reached it.
    const delay = [...sprites].some(([key, sprite]) => sprite.dataset.origin && !before.has(key)) ? flight : 0;
    this.shown = new Map();
    for (const [key, source] of sprites) {
      const old = before.get(key);
      const copy = old?.source.isEqualNode(source) ? old.copy : /** @type {HTMLElement} */ (source.cloneNode(true));
      this.shown.set(key, { source, copy });
      if (copy.dataset.label) Object.assign(copy, { tabIndex: 0 }).setAttribute("role", "button");
      else copy.setAttribute("aria-hidden", "true");
      if (!isStill && copy !== old?.copy) animate(copy, old?.copy, delay);
    }
    const copies = [...this.shown.values()].map(({ copy }) => copy);
    this.svg.replaceChildren(...copies.sort((back, front) => Number(back.dataset.layer) - Number(front.dataset.layer)));
    this.shown.get(focused ?? "")?.copy.focus({ preventScroll: true });
  }

  /** @type {(event: Event) => void} A click on a token chooses it, and one beside the tokens follows the run again. */
  choose(event) {
    event.preventDefault();
    const token = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-label]"));
    this.chosen = token?.dataset.label ?? "";
    this.markChosen();
  }

  /** @type {() => void} Marks the chosen token, and its place in the state diagram. */
  markChosen() {
    const tokens = all("[data-label]", this.svg);
    const chosen = tokens.find((token) => token.dataset.label === this.chosen) ?? tokens.find((token) => token.dataset.current);
    for (const token of tokens) token.classList.toggle("chosen", token === chosen);
    one(".states b", this.figure).textContent = chosen?.dataset.label ?? "";
    const stages = (chosen?.dataset.stages ?? "").split(" ");
    for (const stage of all("[data-stage]", this.figure)) {
      stage.setAttribute("aria-current", String(stages.includes(stage.dataset.stage ?? "")));
    }
    this.figure.dispatchEvent(new Event("chosen", { bubbles: true }));
  }
}

/** @type {(sprite: HTMLElement, old: HTMLElement | undefined, delay: number) => void} */
function animate(sprite, old, delay) {
  const { at, origin } = sprite.dataset;
  /** @type {(from: string | undefined) => Keyframe[]} */
  const wayFrom = (from) => [{ transform: translation(from) }, { transform: translation(at) }];
  if (old && old.dataset.at !== at) sprite.animate(wayFrom(old.dataset.at), { duration: move, delay, fill: "backwards", easing: "ease-in-out" });
  else if (!old && origin) sprite.animate(wayFrom(origin), { duration: flight, easing: "ease-in-out" });
  else if (!old) sprite.animate([{ opacity: 0 }, { opacity: 1 }], { duration: move, delay, fill: "backwards" });
}
