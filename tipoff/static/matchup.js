// Redraws the forecast in place when the floor, a player or a line changes, and keeps the address in step.
const teams = document.querySelector("#teams");
const whatIf = () => document.querySelector("#matchup");
const retyped = (side) => teams[side].value !== teams[side].defaultValue;
let latest = 0;

function address() {
  const fields = new FormData(whatIf());
  if (teams.site.value !== fields.get("site") && !retyped("a") && !retyped("b")) {
    fields.set("site", teams.site.value);
    fields.delete("date"); // a scheduled game has a floor of its own
  }
  return `${whatIf().action}?${new URLSearchParams([...fields].filter(([, value]) => value))}`;
}

// The numbers stay as they were, so the controls go back to what those numbers are for. A line is kept for mending.
function refuse(textContent, control) {
  teams.site.value = whatIf().site.value;
  for (const box of document.querySelectorAll(".rotation input")) box.checked = box.defaultChecked;
  if ([...whatIf()].some((box) => box.type === "text" && box.value !== box.defaultValue)) {
    document.querySelector("#priced")?.remove();
  }
  const notice = Object.assign(document.createElement("p"), { id: "refusal", className: "notice bad", role: "alert", textContent });
  (control?.closest("table, form") ?? teams).after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// `held` is the id of the control just used, which stays where it is on the screen while the text above it changes.
async function redraw(held) {
  const mine = ++latest;
  const wanted = address();
  const reply = await fetch(wanted).catch(() => null);
  const page = new DOMParser().parseFromString((await reply?.text().catch(() => "")) ?? "", "text/html");
  if (mine !== latest) return;
  document.querySelector("#refusal")?.remove();
  const control = () => document.getElementById(held);
  if (reply?.redirected) return location.assign(reply.url); // the game has been played since the page was opened
  if (!page.querySelector("#forecast")) {
    return refuse(page.querySelector("[role=alert] p, .lede")?.textContent ?? "The server did not answer.", control());
  }
  const focused = document.activeElement.id;
  const top = () => control()?.getBoundingClientRect().top ?? 0;
  const before = top();
  for (const part of ["#forecast", ".site-foot"]) document.querySelector(part).replaceWith(page.querySelector(part));
  scrollBy({ top: top() - before, behavior: "instant" });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  document.querySelector("#said").textContent = document.querySelector("h1").textContent;
  history.replaceState(null, "", wanted);
}

teams.addEventListener("pick", () => teams.a.value !== teams.b.value && teams.requestSubmit());
teams.addEventListener("submit", (event) => {
  if (!retyped("a") && !retyped("b")) {
    event.preventDefault();
    redraw();
  }
  // The marks on a team that stays go with it to its new opponent.
  for (const mark of document.querySelectorAll("input[form=teams]")) mark.disabled = retyped(mark.dataset.side);
});
document.addEventListener("change", ({ target }) => {
  if (target.name === "site" && !retyped("a") && !retyped("b")) redraw();
  else if (target.matches(".rotation input")) {
    for (const box of target.closest("tr").querySelectorAll("input")) box.checked &&= box === target;
    redraw(target.id);
  }
});
document.addEventListener("submit", (event) => {
  if (event.target !== whatIf()) return;
  event.preventDefault();
  redraw("price-it");
});
