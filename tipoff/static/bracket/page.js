// The page's controls. The address bar always holds the whole bracket.
import { onChosen } from "./choosing.js";
import { advance, withdraw } from "./picks.js";
import { changeOptions, changePicks, fill, link, pair, reset, undo } from "./state.js";
import { toast } from "./toast.js";

const element = (id) => document.getElementById(id);
const menus = document.querySelectorAll("#bracket .menu");
const teamAndRound = (value) => value.split(":").map((part) => parseInt(part)); // a pair goes by its first team

const ACTIONS = {
  pick: (value) => changePicks((picks) => advance(picks, ...teamAndRound(value), value.includes("/"))),
  unpick: (value) => changePicks((picks) => withdraw(picks, ...teamAndRound(value))),
  fill: (value) => fill({ fill: value, ...(value === "random" && { draw: Math.floor(Math.random() * 2 ** 32) }) }),
  odds: (value) => changeOptions(["odds"], () => [value]),
  picks: reset,
  semifinals: pair,
};

element("picks").addEventListener("submit", (event) => {
  event.preventDefault();
  ACTIONS[event.submitter.name](event.submitter.value);
  if (element("fill").open) element("fill").firstElementChild.focus();
  element("fill").open = false;
});
// The second half of a double click would take back the pick that the first half made.
element("board").addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[name=unpick]")) event.preventDefault();
});
element("undo").addEventListener("click", undo);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") for (const menu of menus) menu.open = false;
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input:not([type=checkbox])")) undo();
});
addEventListener("pointerdown", ({ target }) => {
  for (const menu of menus) if (!menu.contains(target)) menu.open = false;
});

const settings = element("settings");
const markPlayer = (player, mark = "without") =>
  changeOptions(["without", "playing"], (name, players) => [...players.filter((other) => other !== player), ...(name === mark ? [player] : [])]);
settings.addEventListener("submit", (event) => {
  event.preventDefault();
  changeOptions(["scoring"], () => [event.submitter?.value || element("scoring").value]);
});
element("absent").addEventListener("change", ({ target }) => {
  for (const box of target.closest("div").querySelectorAll(":checked")) box.checked = box === target;
  markPlayer(target.value, target.checked && target.name);
});

// One list of every player is too long to scroll, so a first list chooses the team.
if (element("player")) {
  const [prompt, ...rosters] = element("player").children;
  const teams = element("roster");
  const showRoster = () => {
    element("player").replaceChildren(prompt, ...rosters.filter(({ label }) => label === teams.value));
    prompt.selected = true;
  };
  teams.append(...rosters.map(({ label }) => new Option(label)));
  teams.hidden = false;
  teams.addEventListener("change", showRoster);
  onChosen(element("player"), markPlayer);
  showRoster();
}

element("share").addEventListener("click", async () => {
  const address = link();
  if (navigator.share && matchMedia("(pointer: coarse)").matches) {
    return navigator.share({ title: document.title, url: address }).catch(() => {}); // closing the sheet rejects
  }
  const copied = await navigator.clipboard?.writeText(address).then(() => true, () => false);
  toast(`${copied ? "Link copied" : "Copy this link"}. It holds your whole bracket.`, { address });
  if (!copied) element("toast").lastElementChild.select();
});
element("print").addEventListener("click", () => print());
addEventListener("beforeprint", () => {
  element("printed-link").textContent = `Tipoff · ${document.querySelector(".dateline span").textContent} · ${link()}`;
});
