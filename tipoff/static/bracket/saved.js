// The brackets kept on this device, one storage entry each: {name, query, count, champion, time}.
import { fetchView } from "./asking.js";

const element = (id) => document.getElementById(id);
const PREFIX = `bracket ${element("bracket").dataset.tournament} `;
const UNNAMED_KEY = /^bracket 1\w{6}$/; // where version 0.1 kept its one bracket for a field

export const newId = () => Math.random().toString(36).slice(2);

// A browser may refuse storage. The address still holds the bracket.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const find = (id) => stored((storage) => JSON.parse(storage.getItem(PREFIX + id)));

function all() {
  const ids = (stored(Object.keys) ?? []).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids.map((id) => ({ id, ...find(id) })).filter(({ query }) => query).sort((a, b) => b.time - a.time);
}

function freeName() {
  const taken = all().map(({ name }) => name);
  for (let number = 1; ; number++) {
    const name = number === 1 ? "My bracket" : `Bracket ${number}`;
    if (!taken.includes(name)) return name;
  }
}

/** Whether the browser took it. */
export function save(id, changes) {
  const bracket = { ...(find(id) ?? { name: freeName() }), ...changes };
  return Boolean(stored((storage) => (storage.setItem(PREFIX + id, JSON.stringify(bracket)), true)));
}

/** Gives a name to each bracket that version 0.1 kept and that opens on this field. */
export async function adoptUnnamed() {
  for (const key of (stored(Object.keys) ?? []).filter((key) => UNNAMED_KEY.test(key))) {
    const query = localStorage.getItem(key);
    const reply = query?.includes("picks=") && (await fetchView(query).catch(() => null));
    const count = reply?.state?.picks.filter(([, round]) => round).length;
    if (reply?.query && save(key.slice(-7), { query: reply.query, count, time: 0 })) localStorage.removeItem(key);
  }
}

// The new history entry says which bracket it is, so that changes there are saved. A bare link never does.
function open(event, { id, query }) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState({ id, written: { [id]: query } }, "", `?${query}`);
  location.reload();
}

function linkTo(link, bracket) {
  link.href = `?${bracket.query}`;
  link.onclick = (event) => open(event, bracket);
}

function row(bracket, current, changed) {
  const item = element("saved-row").content.firstElementChild.cloneNode(true);
  const [name, link, remove, about] = item.children;
  item.ariaCurrent = bracket.id === current ? "true" : null;
  name.value = bracket.name;
  name.onchange = () => {
    save(bracket.id, { name: (name.value = name.value.trim() || bracket.name) });
    changed();
  };
  linkTo(link, bracket);
  about.textContent = [`${bracket.count} pick${bracket.count === 1 ? "" : "s"}`, bracket.champion].filter(Boolean).join(" · ");
  remove.onclick = () => {
    if (!confirm(`Delete “${name.value}” from this device?`)) return;
    stored((storage) => storage.removeItem(PREFIX + bracket.id));
    item.remove();
    changed(bracket.id);
  };
  return item;
}

/** Fills the menu. `changed` is called after a renaming, and with the id after a deletion. */
export const listSaved = (current, changed) =>
  element("saved-list").replaceChildren(...all().map((bracket) => row(bracket, current, changed)));

export function showStatus(id, hasPicks) {
  const [brackets, kept] = [all(), id && hasPicks && find(id)];
  const resume = !hasPicks && brackets[0];
  const unsaved = id ? "This browser will not save it. Keep the link." : "Not saved on this device.";
  const empty = resume ? "Continue " : "Your picks will be saved on this device.";
  element("saved-status").textContent = kept ? `Saved as ${kept.name}` : hasPicks ? unsaved : empty;
  element("resume").hidden = !resume;
  if (resume) linkTo(Object.assign(element("resume"), { textContent: resume.name }), resume);
  element("save").hidden = Boolean(id) || !hasPicks;
  element("brackets").hidden = !brackets.length;
  element("saved-count").textContent = brackets.length;
}
