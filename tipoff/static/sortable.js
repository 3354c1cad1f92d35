// Makes every <table data-sortable> sort by the headings that have data-sort="ascending|descending" (the first click's
// order). A cell sorts by its data-value if it has one. The order is kept in the address.
const collator = new Intl.Collator("en", { numeric: true });

const isValue = (node) => !node.matches?.(".place"); // the small rank beside a number is no part of it

function valueOf(cell) {
  const text = (cell.dataset.value ?? [...cell.childNodes].filter(isValue).map((node) => node.textContent).join("")).trim();
  const number = Number(text.replace("−", "-").replace(/[%,<>]/g, ""));
  return text && !Number.isNaN(number) ? number : text;
}

export function sort(table, heading, order) {
  for (const other of table.tHead.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const rows = [...table.tBodies[0].rows].map((row) => [valueOf(row.cells[heading.cellIndex]), row]);
  const sign = order === "ascending" ? 1 : -1;
  rows.sort(([a], [b]) => {
    if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1; // blanks go last either way
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  table.tBodies[0].append(...rows.map(([, row]) => row));
}

for (const table of document.querySelectorAll("table[data-sortable]")) {
  for (const heading of table.tHead.querySelectorAll("[data-sort]:not(:has(button))")) {
    const name = (heading.querySelector(".wide-only") ?? heading).textContent.trim().toLowerCase().replace(/\W+/g, "-");
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const order = { ascending: "descending", descending: "ascending" }[heading.ariaSort] ?? heading.dataset.sort;
      sort(table, heading, order);
      history.replaceState(history.state, "", `#${name}:${order}`);
    });
    const [wanted, order] = location.hash.slice(1).split(":");
    if (wanted === name && ["ascending", "descending"].includes(order)) sort(table, heading, order);
  }
}
