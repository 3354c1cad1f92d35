// A search takes a second or more, so the form says that it is working.
const button = document.querySelector("button[data-busy]");
if (button) {
  const label = button.textContent;
  button.form.addEventListener("submit", () => Object.assign(button, { textContent: button.dataset.busy, disabled: true }));
  // The back button restores the page as it was left.
  addEventListener("pageshow", () => Object.assign(button, { textContent: label, disabled: false }));
}

// How a file was read is said once, and is no part of the link that gets shared.
const address = new URL(location.href);
if (address.searchParams.has("note")) {
  address.searchParams.delete("note");
  history.replaceState(null, "", address);
}
