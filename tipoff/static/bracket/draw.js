// Puts the API's answer on the page.
import { sort } from "../sortable.js";
import { holdTabStop, markRound } from "./moving.js";
import { relight } from "./path.js";

const element = (id) => document.getElementById(id);
const PAUSE_MILLISECONDS = 400;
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
  const tabStop = element("board").querySelector(".line[tabindex='0']")?.id;
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const one of content.querySelectorAll(".line, .spread")) one.tabIndex = -1;
  morphChildren(element("board"), content);
  holdTabStop(element(tabStop) ?? element("board").querySelector(".line"));
}

function drawTable(html) {
  element("odds_rows").innerHTML = html;
  const heading = element("odds").querySelector("th[aria-sort]");
  sort(heading.closest("table"), heading, heading.ariaSort);
}

export function draw({ parts: { board, odds_rows, ...others }, paths, summary, query }) {
  const focused = document.activeElement.id;
  // The table costs as much to draw as all the rest, so while it is out of sight it waits for a pause.
  clearTimeout(tableTimer);
  if (element("odds").getBoundingClientRect().top < innerHeight) drawTable(odds_rows);
  else tableTimer = setTimeout(drawTable, PAUSE_MILLISECONDS, odds_rows);
  relight(() => drawBoard(board), paths);
  for (const [id, html] of Object.entries(others)) {
    if (drawn[id] !== html || id === "absent") element(id).innerHTML = drawn[id] = html;
  }
  if (focused !== "scoring") element("scoring").value = new URLSearchParams(query).get("scoring") ?? "espn";
  const twin = document.querySelector(".site-foot [type='application/json']");
  if (twin) twin.search = query;
  markRound();
  if (focused && document.activeElement === document.body) element(focused)?.focus({ preventScroll: true });
  element("announcer").textContent = summary;
}
