// The bracket being edited. A change is painted, written to the address and saved before the server hears of it.
import { ask } from "./asking.js";
import { draw } from "./draw.js";
import { remember } from "./moving.js";
import { paint } from "./paint.js";
import { nameOf } from "./path.js";
import { ROUNDS, spelled } from "./picks.js";
import { adoptUnnamed, find, listSaved, newId, save, showStatus } from "./saved.js";
import { endToast, toast } from "./toast.js";

const element = (id) => document.getElementById(id);
const root = element("bracket");
const MOST_UNDONE = 200;
const SLOW = "Tipoff is slow to answer, so the odds are out of date. Your picks are safe: go on picking.";

// `code` is the server's for these picks, `options` the rest of the query, and `fill` a fill that it has yet to make.
// `id` is the saved bracket that changes go to: none for an opened link, until its visitor asks.
const opened = JSON.parse(root.dataset.state);
const visit = history.state ?? {};
let state = { ...opened, fill: "", id: visit.id ?? (opened.picks.length ? null : newId()) };
let acceptedOptions = state.options;
let earlier = visit.earlier ?? [];
const written = visit.written ?? {}; // by id, the query that this tab last read or saved

function queryOf({ code, picks, semifinals, options, fill }) {
  const query = new URLSearchParams(code && { picks: code });
  if (!code && picks.length) query.set("picks", spelled(root.dataset.tournament, picks));
  if (!code && semifinals) query.set("semifinals", semifinals);
  return [String(query), options, fill].filter(Boolean).join("&");
}

export const link = () => `${location.origin}${location.pathname}?${queryOf(state)}`.replace(/\?$/, "");

function renumber(old, id) {
  [state, ...earlier] = [state, ...earlier].map((one) => (one.id === old ? { ...one, id } : one));
}

function keep() {
  const query = queryOf(state);
  if (state.id && state.picks.length && query !== written[state.id]) {
    // If another tab has changed this bracket, both versions are kept.
    if (find(state.id) && find(state.id).query !== written[state.id]) renumber(state.id, newId());
    const count = state.picks.filter(([, round]) => round).length;
    const champion = nameOf(state.picks.find(([, round]) => round === ROUNDS)?.[0]);
    if (save(state.id, { query, count, champion, time: Date.now() })) written[state.id] = query;
  }
  remember({ id: state.id, earlier, written }, link() + location.hash);
  showControls();
}

function showControls() {
  element("undo").disabled = !earlier.length;
  showStatus(state.id, state.picks.length > 0);
}

function answered(reply) {
  root.classList.remove("waiting");
  endToast(SLOW);
  if (!reply.state) return refused(reply.detail);
  if (reply.reopened && !state.code) toast(reply.reopened);
  state = { ...reply.state, fill: "", id: state.id };
  acceptedOptions = state.options;
  draw(reply);
  keep();
}

function refused(why) {
  if (state.options !== acceptedOptions) {
    state = { ...state, options: acceptedOptions };
    if (earlier.length && queryOf(earlier.at(-1)) === queryOf(state)) earlier.pop();
    show();
  }
  toast(why);
}

function show() {
  paint(state.picks);
  keep();
  root.classList.add("waiting");
  ask(queryOf(state), answered, () => toast(SLOW, { lasting: true }));
}

function change(changes) {
  const changed = { ...state, ...changes };
  if (queryOf(changed) === queryOf(state)) return;
  earlier = [...earlier, state].slice(-MOST_UNDONE);
  state = changed;
  show();
}

export const changePicks = (edit) => change({ picks: edit(state.picks), code: "" });
export const pair = (semifinals) => semifinals !== state.semifinals && change({ semifinals, code: "" });
export const fill = (method) => change({ fill: String(new URLSearchParams(method)) });

/** Starts another bracket, so the one that was open stays saved. */
export const reset = () => (state.picks.length || state.fill) && change({ picks: [], code: "", fill: "", id: newId() });

/** `edit` is given an option's name and values, and returns its new ones. */
export function changeOptions(names, edit) {
  const options = new URLSearchParams(state.options);
  for (const name of names) {
    const values = edit(name, options.getAll(name));
    options.delete(name);
    for (const value of values) options.append(name, value);
  }
  change({ options: String(options) });
}

export function undo() {
  if (!earlier.length) return;
  state = earlier.pop();
  show();
}

element("save").addEventListener("click", () => {
  renumber(null, newId());
  keep();
  element("brackets").open = true;
});

element("brackets").addEventListener("toggle", ({ target }) => {
  if (!target.open) return;
  listSaved(state.id, (deleted) => {
    if (deleted) renumber(deleted, null);
    remember({ id: state.id, earlier });
    showControls();
  });
});

// Back and Forward between two saved brackets stay in one document, which must then be drawn afresh.
addEventListener("popstate", () => {
  if (history.state) location.reload();
  else keep(); // only a jump within the page
});
addEventListener("storage", showControls);
remember({ id: state.id });
showControls();
if (!opened.picks.length) adoptUnnamed().then(showControls);
