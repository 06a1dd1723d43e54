// The page that is given for no secret. It goes on as whoever is expected, or else offers everyone who is remembered.
import { find, one } from "./dom.js";
import { addressOf, everyoneRemembered, recall } from "./identity.js";

/** @type {(secret: string) => void} A form keeps the secret out of the address, and so out of the history. */
function enter(secret) {
  const form = /** @type {HTMLFormElement} */ (one("#entry"));
  one("input", form).setAttribute("value", secret);
  form.action = location.pathname;
  form.submit();
}

/** @type {(section: HTMLElement) => void} */
function offerEveryone(section) {
  const offered = everyoneRemembered().filter(({ label }) => label);
  for (const { key, label, firstPage } of offered.sort((left, right) => left.label.localeCompare(right.label))) {
    const link = Object.assign(document.createElement("a"), { href: addressOf(firstPage, key), textContent: label });
    one("ul", section).appendChild(document.createElement("li")).append(link);
  }
  section.hidden = offered.length === 0;
}

const expected = recall(document.body.dataset.expected ?? "");
const section = find("#remembered");
if (expected) enter(expected.secret);
else one("main").hidden = false;
if (section) offerEveryone(section);
// A second click would be refused for its name, and would take the place of the first one's answer.
find("#join")?.addEventListener("submit", () => one("#join button").toggleAttribute("disabled", true));
