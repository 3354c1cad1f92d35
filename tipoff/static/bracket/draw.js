// Puts the API's answer on the page.
import { sort } from "../sortable.js";
import { markRound } from "./moving.js";
import { relight } from "./path.js";

const element = (id) => document.getElementById(id);
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const occupant = (line) => line.matches(".set") && line.dataset.team;
const PAUSE_MILLISECONDS = 400;
const MOST_ANIMATED = 6;
const drawn = {};
let tableTimer;

// A pick changes a few games. Leaving the rest alone keeps the focus, and spares the browser most of its layout.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!old.attributes || old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((child, at) => (at < olds.length ? morph(olds[at], child) : old.append(child)));
  for (const extra of olds.slice(freshes.length)) extra.remove();
}

function drawBoard(html) {
  const lines = [...element("board").querySelectorAll(".line")];
  const before = lines.map(occupant);
  morphChildren(element("board"), Object.assign(document.createElement("template"), { innerHTML: html }).content);
  const arrived = lines.filter((line, at) => occupant(line) && occupant(line) !== before[at]);
  if (calm.matches || arrived.length > MOST_ANIMATED) return;
  for (const line of arrived) line.animate({ opacity: [0.2, 1] }, 200);
}

function drawTable(html) {
  element("odds_rows").innerHTML = html;
  const heading = element("odds").querySelector("th[aria-sort]");
  sort(heading.closest("table"), heading, heading.ariaSort);
}

export function draw({ parts: { board, odds_rows, ...others }, paths, summary }) {
  const focused = document.activeElement.id;
  // The table costs as much to draw as all the rest, so while it is out of sight it waits for a pause.
  clearTimeout(tableTimer);
  if (element("odds").getBoundingClientRect().top < innerHeight) drawTable(odds_rows);
  else tableTimer = setTimeout(drawTable, PAUSE_MILLISECONDS, odds_rows);
  relight(paths, () => drawBoard(board));
  for (const [id, html] of Object.entries(others)) {
    if (drawn[id] !== html) element(id).innerHTML = drawn[id] = html;
  }
  markRound();
  if (focused && document.activeElement === document.body) element(focused)?.focus({ preventScroll: true });
  element("announcer").textContent = summary;
}
