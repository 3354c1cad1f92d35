// A passing message under the toolbar, with a link to copy if there is one.
const box = document.getElementById("toast");
const [text, input] = box.children;
const SECONDS = 6;
let timer;

export function toast(message, { address = "", lasting = false } = {}) {
  text.textContent = document.getElementById("announcer").textContent = message;
  input.value = address;
  input.hidden = !address;
  box.hidden = false;
  clearTimeout(timer);
  if (!lasting) timer = setTimeout(() => (box.hidden = document.activeElement !== input), SECONDS * 1000);
}

export function endToast(message) {
  if (text.textContent === message) box.hidden = true;
}

box.addEventListener("focusout", () => (box.hidden = true));
