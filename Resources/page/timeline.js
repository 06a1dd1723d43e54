// Gives a timeline its scale and its axis. The bars carry times, and page.css places them by that scale.
import { one } from "./dom.js";

/** The scale of a run that is going on stays this far ahead of it, and is never shorter than so many seconds. */
const lead = 1.15;
const shortestLiveScale = 0.5;
const pixelsForEachLabel = 75;

/** @type {(timeline: HTMLElement, scale: number, now: number) => void} */
function setScale(timeline, scale, now) {
  timeline.style.setProperty("--scale", String(scale));
  timeline.style.setProperty("--now", String(now));
  const axis = one(".axis", timeline);
  // One that is folded away has no width yet.
  const labelCount = Math.min(Math.max(axis.clientWidth / pixelsForEachLabel, 4), 10);
  const power = 10 ** Math.floor(Math.log10(scale / labelCount));
  const gap = ([1, 2, 5].find((times) => times * power >= scale / labelCount) ?? 10) * power;
  const times = Array.from({ length: Math.floor((scale * 0.94) / gap) + 1 }, (_, index) => index * gap);
  const key = `${gap} ${times.length}`;
  if (axis.dataset.ticks === key) return;
  axis.dataset.ticks = key;
  axis.replaceChildren(
    ...times.map((time) => {
      const label = document.createElement("span");
      const isShort = scale < 0.1;
      label.textContent = `${Number((isShort ? time * 1000 : time).toPrecision(6))} ${isShort ? "ms" : "s"}`;
      label.style.setProperty("--from", String(time));
      return label;
    }),
  );
}

/**
 * Draws a timeline by its clock. If that is running, it goes on drawing until the clock is replaced.
 * @type {(timeline: HTMLElement) => void}
 */
export function drawTimeline(timeline) {
  const clock = one("[data-area=clock] i", timeline);
  if (clock.dataset.isDrawn) return;
  clock.dataset.isDrawn = "yes";
  if (clock.dataset.scale) return setScale(timeline, Number(clock.dataset.scale), Number(clock.dataset.scale));
  const start = performance.now() / 1000 - Number(clock.dataset.running);
  const drawFrame = () => {
    if (!clock.isConnected) return;
    const now = performance.now() / 1000 - start;
    setScale(timeline, Math.max(now * lead, shortestLiveScale), now);
    requestAnimationFrame(drawFrame);
  };
  drawFrame();
}
