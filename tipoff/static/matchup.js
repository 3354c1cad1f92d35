// Redraws the forecast in place when the floor, a player or a line changes, and keeps the address in step.
const teams = document.querySelector("#teams");
const whatIf = () => document.querySelector("#matchup");
let latest = 0;

// `held` is the id of the control just used, which stays where it is on the screen while the text above it changes.
async function redraw(held) {
  const mine = ++latest;
  const address = `?${new URLSearchParams([...new FormData(whatIf())].filter(([, value]) => value))}`;
  const reply = await fetch(address).catch(() => null);
  const page = new DOMParser().parseFromString(reply ? await reply.text() : "", "text/html");
  if (mine !== latest) return;
  document.querySelector("#refusal")?.remove();
  if (!reply?.ok) {
    const textContent = page.querySelector("[role=alert] p, .lede")?.textContent ?? "The server did not answer.";
    const notice = { id: "refusal", className: "notice bad", role: "alert", textContent };
    whatIf().after(Object.assign(document.createElement("p"), notice));
    document.querySelector("#refusal").scrollIntoView({ block: "nearest" });
    return;
  }
  const focused = document.activeElement.id;
  const top = () => document.getElementById(held)?.getBoundingClientRect().top ?? 0;
  const before = top();
  for (const part of ["#forecast", ".site-foot"]) document.querySelector(part).replaceWith(page.querySelector(part));
  scrollBy({ top: top() - before, behavior: "instant" });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  document.querySelector("#said").textContent = document.querySelector("h1").textContent;
  history.replaceState(null, "", address);
}

teams.addEventListener("pick", () => teams.a.value !== teams.b.value && teams.requestSubmit());
document.addEventListener("change", ({ target }) => {
  const retyped = [teams.a, teams.b].some((input) => input.value !== input.defaultValue);
  if (target.name === "site" && !retyped) {
    whatIf().site.value = target.value;
    whatIf().date.value = ""; // a scheduled game has a floor of its own
    redraw();
  } else if (target.name === "without") redraw(target.id);
});
document.addEventListener("submit", (event) => {
  if (event.target !== whatIf()) return;
  event.preventDefault();
  redraw("price-it");
});
