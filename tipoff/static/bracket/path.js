// Lights one team's way through the bracket. The odds arrive from the server already worked out and worded.
import { onChosen } from "./choosing.js";

const root = document.getElementById("bracket");
const strip = document.getElementById("path");
const finder = document.getElementById("follow");
const ROUNDS = 6;
let paths = JSON.parse(root.dataset.paths);
let followed = null;
let shown;
const undoLighting = [];

// On a narrow screen the strip lies over the games, so there it opens only when asked for, and never under a finger.
const narrow = matchMedia(document.querySelector("link[href*='rounds.css']").media);

/** By a team's id, or by both ids of an undecided pair. */
export const slotOf = (team) => paths[team]?.slot;
export const nameOf = (team) => paths[team]?.name;

const wire = (share) => `${1.5 + 4.5 * share}px`;

function added(parent, tag, className, ...content) {
  const child = Object.assign(document.createElement(tag), { className, ariaHidden: "true" });
  child.append(...content);
  undoLighting.push(() => child.remove());
  return parent.appendChild(child);
}

function label(place, path, stage) {
  const settledByPicks = /^(0|100)%$/.test(path.given[stage]) && path.given[stage] !== path.before[stage];
  const odds = (settledByPicks ? path.before : path.given)[stage];
  const tag = added(place, "span", `odds-tag ${path.tone}`, `${path.short} ${odds} `);
  added(tag, "small", "", settledByPicks ? "before picks" : stage === ROUNDS ? "to win it all" : "to get here");
}

function light(path) {
  for (const undo of undoLighting.splice(0)) undo();
  if (!path) return;
  const stages = path.lost_in ?? ROUNDS;
  for (let stage = 0; stage < stages; stage++) {
    const cell = document.getElementById(`g${stage + 1}-${path.slot >> (stage + 1)}`);
    const classes = ["lit", path.tone, ...(stage + 1 === path.lost_in ? ["last"] : [])];
    cell.classList.add(...classes);
    undoLighting.push(() => cell.classList.remove(...classes));
    cell.style.setProperty("--arriving", wire(path.shares[stage]));
    cell.style.setProperty("--leaving", wire(path.shares[stage + 1]));
    if (stage && path.before[stage] !== "100%") label(cell.firstElementChild, path, stage);
    const line = cell.querySelectorAll(".line")[(path.slot >> stage) & 1];
    if (!line.matches(".likeliest")) continue;
    const preview = added(line, "span", `preview ${path.tone}`);
    for (const [part, text] of Object.entries({ seed: path.seed, name: path.name.includes(" / ") ? path.short : path.name, figure: path.given[stage + 1] })) {
      added(preview, "span", part, text);
    }
  }
  if (path.lost_in === null && path.before[ROUNDS] !== "100%") label(document.getElementById("champion"), path, ROUNDS);
}

function describe(path) {
  strip.hidden = !path;
  document.getElementById("hint").hidden = Boolean(path);
  if (!path) return;
  strip.className = `path ${path.tone}`;
  Object.assign(strip.querySelector("a"), { textContent: path.name, href: `teams/${path.ids[0]}` });
  strip.querySelector("p small").textContent = path.detail;
  strip.querySelectorAll("[name]").forEach((button, stage) => {
    button.hidden = !stage && path.before[0] === "100%";
    button.disabled = path.lost_in !== null || path.before[stage] === "100%";
    button.value = `${path.ids.join("/")}:${stage}`;
    button.style.setProperty("--share", path.shares[stage]);
    button.querySelector("b").textContent = path.given[stage];
    button.querySelector("small").textContent = path.given[stage] === path.before[stage] ? "" : `was ${path.before[stage]}`;
  });
}

function show(key) {
  if (paths[key] === shown) return;
  shown = paths[key];
  light(shown);
  describe(shown);
}

function follow(key) {
  followed = key;
  show(key);
}

/** Takes the lighting off while `redraw` changes the board, then puts it back, with new odds if there are any. */
export function relight(redraw, newPaths = paths) {
  light(null);
  shown = null;
  paths = newPaths;
  redraw();
  show(followed);
}

const board = document.getElementById("board");
const teamAt = (event) => event.target.closest("[data-team]")?.dataset.team;
const pointedAt = (event) => event.pointerType === "mouse" && !narrow.matches;
// Not pointerover, which also fires when Find a team scrolls another team under a resting mouse.
board.addEventListener("pointermove", (event) => pointedAt(event) && show(teamAt(event) ?? followed));
board.addEventListener("pointerleave", () => show(followed));
for (const kind of ["focusin", "click"]) {
  board.addEventListener(kind, (event) => teamAt(event) && !narrow.matches && follow(teamAt(event)));
}
strip.querySelector(".close").addEventListener("click", () => follow(null));
addEventListener("keydown", (event) => event.key === "Escape" && follow(null));
onChosen(finder, (team) => {
  follow(team);
  [...board.querySelectorAll(".cell.lit")].find((cell) => cell.offsetParent)?.scrollIntoView({ block: "center" });
});
finder.addEventListener("blur", () => (finder.value = ""));
follow(new URLSearchParams(location.search).get("team"));
