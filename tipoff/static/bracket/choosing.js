/** Calls `act` with a menu's value once it is chosen. Arrow keys and typing only browse a closed menu; Enter chooses. */
export function onChosen(select, act) {
  let browsing = false;

  function choose() {
    const { value } = select;
    select.value = "";
    if (value) act(value);
  }

  function keyed(event) {
    if (event.key === "Enter" && select.value) {
      event.preventDefault();
      return choose();
    }
    browsing = true; // a key's own change event comes before any timer
    setTimeout(() => (browsing = false));
  }

  for (const kind of ["keydown", "keypress"]) select.addEventListener(kind, keyed);
  select.addEventListener("change", () => browsing || choose());
}
