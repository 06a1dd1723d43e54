// Starts a page whose runs were recorded: an export, or a lesson of the handout.
import { all, find, onKey, one, switchTheme } from "./dom.js";
import { Player } from "./player.js";
import { onGuess, showMarking } from "./prediction.js";
import { drawTimeline } from "./timeline.js";

all(".timeline").forEach(drawTimeline);

for (const player of all(".player").map(Player.of)) {
  // An address that ends in #finding or #12 opens at that place.
  if (location.hash === "#finding") player.press("f");
  else if (/^#\d+$/.test(location.hash)) player.go(Number(location.hash.slice(1)) - 1);
}

// The page holds the marking of every guess, folded away with the run.
onGuess((labels, question) => {
  const answer = /** @type {HTMLDetailsElement} */ (question.nextElementSibling);
  const marking = find(`.marking[data-chosen="${labels}"]`, answer);
  if (marking) one(".marking", answer).replaceWith(marking);
  showMarking(question, one(".marking", answer));
  answer.open = true;
  one(".player", answer).focus({ preventScroll: true });
});

// Paper cannot be clicked, so all that is folded away is printed.
/** @type {HTMLElement[]} */
let openedForPrint = [];
window.addEventListener("beforeprint", () => {
  openedForPrint = all("details:not([open])");
  for (const details of openedForPrint) details.toggleAttribute("open", true);
});
window.addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.toggleAttribute("open", false);
});

onKey((key) => key === "t" && Boolean(switchTheme()));
