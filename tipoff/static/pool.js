// A search takes a second or more, so the form says that it is working.
const button = document.querySelector("button[data-busy]");
if (button) {
  const label = button.textContent;
  button.form.addEventListener("submit", () => Object.assign(button, { textContent: button.dataset.busy, disabled: true }));
  // The back button restores the page as it was left.
  addEventListener("pageshow", () => Object.assign(button, { textContent: label, disabled: false }));
}
