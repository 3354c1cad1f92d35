// What every page has: the Share button, local times, CSV downloads and the filter forms.
const TYPING_PAUSE = 900; // milliseconds

async function share(button) {
  const url = new URL(button.dataset.share || location.href, location.href).href;
  if (navigator.share && matchMedia("(pointer: coarse)").matches) {
    return navigator.share({ title: document.title, url }).catch(() => {}); // closing the sheet is no fault
  }
  try {
    await navigator.clipboard.writeText(url);
  } catch {
    return prompt("Copy this link", url); // there is no clipboard without HTTPS
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Link copied";
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}

function csvCell(cell) {
  const copy = cell.cloneNode(true);
  copy.querySelectorAll("[aria-hidden], .narrow-only, .place, svg").forEach((part) => part.remove());
  const text = copy.textContent.replace(/\s+/g, " ").trim().replaceAll("−", "-");
  const formula = /^[=+\-@]/.test(text) && !/^[+-]?[\d.,]+%?$/.test(text);
  return `"${formula ? "'" : ""}${text.replaceAll('"', '""')}"${",".repeat(cell.colSpan - 1)}`;
}

// A table that has no CSV address is saved as it is shown.
function download(button) {
  const region = button.parentElement.previousElementSibling;
  const lines = [...region.querySelectorAll("tr:not([hidden])")].map((row) => [...row.cells].map(csvCell).join(","));
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\n"), "\n"], { type: "text/csv" }));
  const name = `tipoff-${region.ariaLabel.toLowerCase().replace(/\W+/g, "-")}.csv`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-share]")) share(target.closest("[data-share]"));
  if (target.matches("[data-csv]")) download(target);
});

const clock = new Intl.DateTimeFormat("en-US", { hour: "numeric", minute: "2-digit", timeZoneName: "short" });
const weekdays = [undefined, "America/New_York"].map((timeZone) => new Intl.DateTimeFormat("en-US", { weekday: "short", timeZone }));
for (const time of document.querySelectorAll("time[data-local]")) {
  const tip = new Date(time.dateTime);
  const [ours, listed] = weekdays.map((weekday) => weekday.format(tip));
  const local = (ours === listed ? "" : `${ours} `) + clock.format(tip); // games are listed by their Eastern day
  const heading = time.closest(".slate")?.querySelector("th.when"); // a day's table names the zone once
  const gap = local.lastIndexOf(" ");
  if (heading) heading.dataset.zone = local.slice(gap + 1);
  time.textContent = heading ? local.slice(0, gap) : local;
}

// Hides the rows whose data-teams has no team that fits the typed name. The server does the matching.
async function narrow(input) {
  const typed = input.value.trim();
  const reply = typed && (await fetch(`${input.dataset.find}?${new URLSearchParams({ team: typed })}`).catch(() => null));
  const ids = reply?.ok && (await reply.json()).teams.map((team) => String(team.id));
  if (typed !== input.value.trim() || (typed && !ids)) return;
  const rows = [...document.querySelectorAll("tr[data-teams]")];
  for (const row of rows) row.hidden = typed && !row.dataset.teams.split(" ").some((id) => ids.includes(id));
  document.querySelector("#no-team").hidden = !typed || rows.some((row) => !row.hidden);
  for (const link of [location, ...document.querySelectorAll("a[data-filtered]")]) {
    const address = new URL(link.href);
    if (typed) address.searchParams.set("team", typed);
    else address.searchParams.delete("team");
    if (link === location) history.replaceState(history.state, "", address);
    else link.href = address;
  }
}

for (const form of document.querySelectorAll("form[data-filters]")) {
  const find = form.querySelector("[data-find]");
  find?.addEventListener("input", () => narrow(find));
  let keyed = false;
  let waiting;
  form.addEventListener("keydown", () => (keyed = true));
  form.addEventListener("pointerdown", () => (keyed = false));
  form.addEventListener("change", ({ target }) => {
    clearTimeout(waiting);
    if (!target.matches("select, [type=radio], [type=date]") || !target.validity.valid) return;
    waiting = setTimeout(() => form.submit(), keyed ? TYPING_PAUSE : 0); // each key changes a date or a closed menu
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
  // After Back, a browser restores the choice that led away from this page, above this page's table.
  addEventListener("pageshow", () => {
    form.reset();
    if (find) find.value = new URLSearchParams(location.search).get("team") ?? "";
    if (find?.value) narrow(find);
  });
}
