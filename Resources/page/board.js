// The instructor's board, which asks for its parts again every few seconds.
import { one } from "./dom.js";
import { addressOf, identityKey, signIn } from "./identity.js";
import { ask, pause } from "./server.js";

const refreshMilliseconds = 2000;

signIn();
one("#open-projector").setAttribute("href", addressOf("/", identityKey));

const form = /** @type {HTMLFormElement} */ (one("#invitation"));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  one("output", form).textContent = (await ask("/invite", new FormData(form).get("step"))) ?? "";
});

/** @type {string[]} */
let shown = [];
for (;;) {
  /** @type {string[]} */
  const parts = (await ask("/board/parts")) ?? shown;
  // A part that is unchanged is left alone, with whatever is selected or unfolded in it.
  parts.forEach((markup, index) => {
    const part = one("main").children[index] ?? one("main").appendChild(document.createElement("div"));
    if (markup !== shown[index]) part.innerHTML = markup;
  });
  shown = parts;
  await pause(refreshMilliseconds);
}
