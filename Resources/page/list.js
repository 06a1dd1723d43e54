// The list of the photo lessons, which the learner scrolls while its program runs.
import { all, find, onClick, onKey, one } from "./dom.js";
import { ask } from "./server.js";

const pixelsForEachRow = 40;

const list = one(".list");
/** How far the wheel or a finger has moved since the list last did. */
let travel = 0;
let lastTouch = 0;

const isScrollable = () => list.classList.contains("scrollable");

/** @type {(rows: number) => void} */
function scrollRows(rows) {
  if (rows !== 0) ask("/scroll", rows);
}

/** @type {(event: Event, pixels: number) => void} */
function drag(event, pixels) {
  if (!isScrollable()) return;
  event.preventDefault();
  travel += pixels;
  scrollRows(Math.trunc(travel / pixelsForEachRow));
  travel %= pixelsForEachRow;
}

/** @type {() => void} Call it for each new frame, which names its pictures by number. */
export function showList() {
  for (const picture of all("img[data-picture]", list)) {
    const source = find(`[data-area=gallery] [data-picture="${Number(picture.dataset.picture)}"]`);
    picture.setAttribute("src", source?.getAttribute("src") ?? "");
  }
  const wasScrollable = isScrollable();
  list.classList.toggle("scrollable", Boolean(find("[data-scrolls]", list)));
  if (isScrollable() && !wasScrollable) list.focus();
}

list.addEventListener("wheel", (event) => drag(event, event.deltaY), { passive: false });
list.addEventListener("touchstart", (event) => (lastTouch = event.touches[0].clientY), { passive: true });
list.addEventListener(
  "touchmove",
  (event) => {
    drag(event, lastTouch - event.touches[0].clientY);
    lastTouch = event.touches[0].clientY;
  },
  { passive: false },
);
onClick("[data-scroll]", (button) => scrollRows(Number(button.dataset.scroll)));
onClick("#finish-scrolling", () => ask("/finish-scrolling", true));
onKey((key, target) => {
  if (!isScrollable() || !list.contains(target)) return false;
  if (key === "Enter") ask("/finish-scrolling", true);
  else if (key === "ArrowUp" || key === "ArrowDown") scrollRows(key === "ArrowUp" ? -1 : 1);
  else return false;
  return true;
});
