// Redraws the forecast in place when the floor, a player or a line changes, and keeps the address in step.
const PATIENCE = 15_000; // milliseconds
const teams = document.querySelector("#teams");
const whatIf = document.querySelector("#matchup");
const forecast = document.querySelector("#forecast");
const retyped = (side) => teams[side].value !== teams[side].defaultValue;
const sameTeams = () => !retyped("a") && !retyped("b");
let latest = 0;

function address() {
  const fields = new FormData(whatIf);
  if (teams.site.value !== fields.get("site") && sameTeams()) {
    fields.set("site", teams.site.value);
    fields.delete("date"); // a scheduled game has a floor of its own
  }
  return `${whatIf.action}?${new URLSearchParams([...fields].filter(([, value]) => value))}`;
}

// The numbers stay as they were, so the controls go back to what those numbers are for. A line is kept for mending.
function refuse(textContent, control) {
  teams.site.value = document.querySelector("#site").value;
  for (const box of document.querySelectorAll(".rotation input")) box.checked = box.defaultChecked;
  if ([...whatIf].some((box) => box.type === "text" && box.value !== box.defaultValue)) {
    document.querySelector("#priced").replaceChildren();
  }
  const notice = Object.assign(document.createElement("p"), { id: "refusal", className: "notice bad", role: "alert", textContent });
  (control?.closest("table, form") ?? teams).after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// `control`, the one just used, stays where it is on the screen while the text above it changes.
function show(page, control) {
  const top = () => control?.getBoundingClientRect().top ?? 0;
  const before = top();
  for (const part of document.querySelectorAll("[data-redrawn]")) part.replaceWith(page.getElementById(part.id));
  document.querySelector(".site-foot").replaceWith(page.querySelector(".site-foot"));
  // A control's default is what the numbers are for.
  for (const box of whatIf.querySelectorAll("label input")) box.defaultValue = page.getElementById(box.id).value;
  for (const box of document.querySelectorAll(".rotation input")) box.defaultChecked = page.getElementById(box.id).checked;
  scrollBy({ top: top() - before, behavior: "instant" });
  document.querySelector("#said").textContent = document.querySelector("h1").textContent;
}

const controlsOf = (page) => [...page.querySelectorAll("#forecast [data-redrawn], .rotation input")].map(({ id }) => id).sort().join();

async function redraw(control) {
  const mine = ++latest;
  const wanted = address();
  forecast.ariaBusy = "true";
  const reply = await fetch(wanted, { signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
  const page = new DOMParser().parseFromString((await reply?.text().catch(() => "")) ?? "", "text/html");
  if (mine !== latest) return;
  forecast.ariaBusy = "false";
  document.querySelector("#refusal")?.remove();
  if (!reply?.redirected && !page.querySelector("#forecast")) {
    return refuse(page.querySelector("[role=alert] p, .lede")?.textContent ?? "The server did not answer.", control);
  }
  // Since the page was opened, the game may have been played, or an update may have changed a rotation.
  if (controlsOf(page) !== controlsOf(document)) return location.assign(reply.url);
  show(page, control);
  history.replaceState(null, "", wanted);
}

teams.addEventListener("pick", () => teams.a.value !== teams.b.value && teams.requestSubmit());
teams.addEventListener("submit", (event) => {
  if (sameTeams()) {
    event.preventDefault();
    redraw();
  }
  // The marks on a team that stays go with it to its new opponent.
  for (const mark of document.querySelectorAll("input[form=teams]")) mark.disabled = retyped(mark.dataset.side);
});
document.addEventListener("change", ({ target }) => {
  if (target.name === "site" && sameTeams()) redraw();
  else if (target.matches(".rotation input")) {
    for (const box of target.closest("tr").querySelectorAll("input")) box.checked &&= box === target;
    redraw(target);
  }
});
whatIf.addEventListener("submit", (event) => {
  event.preventDefault();
  redraw(event.submitter);
});
// Back restores the boxes as they were left, which need not be what the page that it shows was drawn for.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted && performance.getEntriesByType("navigation")[0].type === "navigate") return;
  teams.reset();
  whatIf.reset();
  teams.site.value = document.querySelector("#site").value;
});
