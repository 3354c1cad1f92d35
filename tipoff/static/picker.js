// Turns each <input data-teams="SEARCH_URL"> into a combobox. The server does the matching, so the suggestions forgive
// the same spellings as everything else. Choosing one fires "pick" on the input. With data-opens="/LEAGUE" it finds
// players too, and choosing one opens its page.
function attach(input) {
  const list = Object.assign(document.createElement("ul"), {
    id: `${input.id}-options`, className: "options", role: "listbox", ariaLabel: "Suggestions", hidden: true,
  });
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  const { opens } = input.dataset;
  let active = -1;
  let asked = 0;

  function highlight(index) {
    active = index;
    [...list.children].forEach((option, position) => (option.ariaSelected = String(position === index)));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function show(teams) {
    asked += 1; // whatever is still on its way is out of date
    list.replaceChildren(...teams.map((team, index) => {
      const option = Object.assign(document.createElement("li"), { id: `${list.id}-${index}`, role: "option" });
      const chip = Object.assign(document.createElement("span"), {
        className: `chip ${team.tone}`, ariaHidden: "true", textContent: team.abbreviation.slice(0, 5),
      });
      option.dataset.name = team.name;
      if (opens) option.dataset.href = `${opens}/${"team" in team ? "players" : "teams"}/${team.id}`;
      option.append(chip, team.name);
      return option;
    }));
    list.hidden = !teams.length;
    input.ariaExpanded = String(!list.hidden);
    highlight(-1);
  }

  async function suggest() {
    const mine = ++asked;
    const query = new URLSearchParams({ q: input.value, players: Boolean(opens), limit: opens ? 5 : 8 });
    const reply = await fetch(`${input.dataset.teams}?${query}`).catch(() => null);
    const found = reply?.ok ? await reply.json() : { teams: [], players: [] };
    if (mine === asked) show([...found.teams, ...found.players]);
  }

  function choose(option) {
    if (opens) return location.assign(option.dataset.href);
    input.value = option.dataset.name;
    show([]);
    input.dispatchEvent(new Event("pick", { bubbles: true }));
  }

  input.addEventListener("input", suggest);
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const count = list.children.length;
    if (step && !count) suggest();
    else if (step) highlight(active < 0 && step < 0 ? count - 1 : (active + step + count) % count);
    else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the input
  list.addEventListener("click", ({ target }) => target.closest("li") && choose(target.closest("li")));
  input.form?.addEventListener("submit", () => show([]));
}

document.querySelectorAll("input[data-teams]").forEach(attach);
