// Narrows the ratings table by name as you type, and by conference.
const form = document.querySelector("#filters");
const rows = [...document.querySelectorAll(".ratings tbody tr")];
const plain = (text) => text.normalize("NFD").replace(/[^\w ]/g, "").toLowerCase();

form.addEventListener("submit", (event) => event.preventDefault());
form.conference.addEventListener("change", () => form.submit());
form.querySelector("#find").addEventListener("input", ({ target }) => {
  const typed = plain(target.value.trim());
  for (const row of rows) row.hidden = !plain(row.querySelector(".team").textContent).includes(typed);
  document.querySelector("#no-team").hidden = rows.some((row) => !row.hidden);
});
