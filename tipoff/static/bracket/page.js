// Sends each change to the API and puts its answer on the page. The address bar always holds the whole bracket.
import { draw } from "./draw.js";

const element = (id) => document.getElementById(id);
const root = element("bracket");
const SAVED = `bracket ${root.dataset.field}`;
const TOAST_SECONDS = 6;
const earlier = [];
let query = root.dataset.query;
let waiting = Promise.resolve();
let toastTimer;

const link = () => location.origin + location.pathname + (query && `?${query}`);

function toast(message, address = "") {
  const [text, box] = element("toast").children;
  text.textContent = element("announcer").textContent = message;
  box.value = address;
  box.hidden = !address;
  element("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element("toast").hidden = document.activeElement !== box), TOAST_SECONDS * 1000);
}

// A browser may refuse storage, and then only the offer to resume is lost.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

async function ask(parameters, undoable) {
  let reply;
  try {
    const response = await fetch(`${root.dataset.api}?${parameters}`);
    reply = await response.json();
    if (!response.ok) return toast(reply.detail);
  } catch {
    return toast("Tipoff did not answer, so nothing changed. Check your connection and try again.");
  }
  if (!undoable) earlier.pop();
  else if (reply.query !== query) earlier.push(query);
  query = reply.query;
  draw(reply);
  history.replaceState(history.state, "", link() + location.hash);
  stored((storage) => storage.setItem(SAVED, query));
  element("scoring").value = new URLSearchParams(query).get("scoring") ?? "espn";
  document.querySelector(".site-foot [type='application/json']").search = query;
  element("undo").disabled = !earlier.length;
  for (const notice of root.querySelectorAll("#resume, [role=alert]")) notice.hidden = true;
}

// Changes wait their turn, so quick clicks each build on the answer to the one before.
function change(changes) {
  waiting = waiting.then(() => {
    const parameters = new URLSearchParams(query);
    for (const [name, values] of Object.entries(changes)) {
      parameters.delete(name);
      for (const value of [values].flat()) parameters.append(name, value);
    }
    return ask(parameters, true);
  });
}

function undo() {
  waiting = waiting.then(() => earlier.length && ask(earlier.at(-1), false));
}

element("picks").addEventListener("submit", (event) => {
  event.preventDefault();
  const { name, value } = event.submitter;
  change({ [name]: value, ...(value === "random" && { draw: Math.floor(Math.random() * 2 ** 32) }) });
  if (element("fill").open) element("fill").firstElementChild.focus();
  element("fill").open = false;
});
// The second half of a double click would take back the pick that the first half made.
element("board").addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[name=unpick]")) event.preventDefault();
});
element("undo").addEventListener("click", undo);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") element("fill").open = false;
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("#scoring")) undo();
});
addEventListener("click", ({ target }) => target.closest("#fill") || (element("fill").open = false));

const settings = element("settings");
settings.addEventListener("submit", (event) => {
  event.preventDefault();
  change({ scoring: event.submitter?.value || element("scoring").value });
});
settings.addEventListener("change", ({ target }) => {
  if (target.name !== "without") return;
  change({ without: new FormData(settings).getAll("without") });
  element("player").value = "";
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
  showRoster();
}

element("share").addEventListener("click", async () => {
  await waiting;
  if (navigator.share && matchMedia("(pointer: coarse)").matches) {
    return navigator.share({ title: document.title, url: link() }).catch(() => {}); // closing the sheet rejects
  }
  const copied = await navigator.clipboard?.writeText(link()).then(() => true, () => false);
  toast(copied ? "Link copied. It holds your whole bracket." : "Copy this link. It holds your whole bracket.", link());
  if (!copied) element("toast").lastElementChild.select();
});
element("toast").addEventListener("focusout", () => (element("toast").hidden = true));
element("print").addEventListener("click", () => print());
addEventListener("beforeprint", () => {
  element("printed-link").textContent = `Tipoff · ${document.querySelector(".dateline span").textContent} · ${link()}`;
});

const saved = stored((storage) => storage.getItem(SAVED));
if (saved?.includes("picks=") && !query.includes("picks=")) {
  element("resume").hidden = false;
  element("resume").querySelector("a").search = saved;
}
