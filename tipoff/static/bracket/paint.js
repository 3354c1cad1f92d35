// Shows picks at once, by moving names along the bracket. The chances follow when the server answers.
import { relight, slotOf } from "./path.js";
import { byGame, gameOf, ROUNDS } from "./picks.js";

const element = (id) => document.getElementById(id);
const firstLine = (slot) => element(gameOf(slot, 1) + "ab"[slot & 1]);
const NOT_CARRIED = ["picked", "won", "lost"];

function forgetForecast(line) {
  for (const figure of line.parentElement.querySelectorAll(".figure")) figure.textContent = "";
  line.parentElement.querySelector(".spread")?.remove();
}

function seat(line, slot, round) {
  const source = firstLine(slot);
  const { className, title, dataset: { team } } = source;
  Object.assign(line, { className, title, type: "submit", ariaDisabled: null, value: `${team.replace("-", "/")}:${round}` });
  line.dataset.team = team;
  line.classList.remove(...NOT_CARRIED);
  line.replaceChildren(...[...source.querySelectorAll(":scope > :not(.mark)")].map((part) => part.cloneNode(true)));
  line.parentElement.classList.remove("open");
  forgetForecast(line);
}

function mark(line, picked) {
  if (line.matches(".picked") === picked) return;
  line.classList.toggle("picked", picked);
  if (!line.ariaDisabled) Object.assign(line, { name: picked ? "unpick" : "pick", ariaPressed: String(picked) });
}

function paintGame(games, round, place) {
  const cell = element(`g${round}-${place}`);
  if (cell.querySelector(".won")) return;
  const picked = slotOf(games.get(cell.id)?.[0]);
  cell.querySelectorAll(".line").forEach((line, side) => {
    const feeder = round > 1 && element(`g${round - 1}-${2 * place + side}`);
    if (feeder && !feeder.querySelector(".won")) {
      const [sent, empty] = [slotOf(games.get(feeder.id)?.[0]), line.matches(".likeliest")];
      if (sent !== undefined && (empty || sent !== slotOf(line.dataset.team))) {
        seat(line, sent, round);
        line.name = "pick";
      } else if (sent === undefined && !empty) {
        line.classList.remove("set", "out");
        line.classList.add("likeliest");
        forgetForecast(line);
      }
    }
    mark(line, picked === slotOf(line.dataset.team));
  });
}

function paintChampion() {
  const [box, line] = [element("champion"), document.querySelector(`#g${ROUNDS}-0 .picked`)];
  const [label, name, chance] = box.children;
  if (document.querySelector(`#g${ROUNDS}-0 .won`) || slotOf(box.dataset.chosen) === slotOf(line?.dataset.team)) return;
  box.dataset.chosen = line?.dataset.team ?? "";
  box.className = line ? `champion chosen ${line.classList[1]}` : "champion";
  label.textContent = line ? "Your champion" : "Champion";
  name.textContent = line?.title ?? "Your pick";
  chance.textContent = "\u00a0";
}

export function paint(picks) {
  const games = byGame(picks);
  relight(() => {
    for (const line of document.querySelectorAll(".round-0 .line:not(.won, .lost)")) {
      mark(line, games.get(gameOf(slotOf(line.dataset.team), 0))?.[0] === Number(line.dataset.team));
    }
    for (let round = 1; round <= ROUNDS; round++) {
      for (let place = 0; place < 1 << (ROUNDS - round); place++) paintGame(games, round, place);
    }
    paintChampion();
  });
}
