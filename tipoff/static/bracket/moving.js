// Getting about the bracket: arrow keys between games, and tabs and swipes between rounds on a narrow screen.
const root = document.getElementById("bracket");
const board = document.getElementById("board");
const SWIPE_PIXELS = 70;

/** Adds to what this history entry keeps through a reload. Safari refuses when that is asked too often. */
export function remember(changes, address) {
  try {
    history.replaceState({ ...history.state, ...changes }, "", address);
  } catch {}
}

/** The games are one stop for the Tab key: the line last in focus, then its spread. Arrow keys reach the rest. */
export function holdTabStop(line) {
  const stops = [line, line.parentElement.querySelector(".spread")];
  for (const one of board.querySelectorAll(".line, .spread")) {
    const index = stops.includes(one) ? "0" : "-1";
    if (one.getAttribute("tabindex") !== index) one.tabIndex = index;
  }
}

board.addEventListener("focusin", ({ target }) => target.matches(".line") && holdTabStop(target));

export function markRound() {
  for (const tab of root.querySelectorAll("#tabs button")) {
    tab.ariaCurrent = tab.dataset.show === root.dataset.round ? "step" : null;
  }
}

function showRound(round) {
  if (!document.getElementById(`tab-${round}`)) return;
  root.style.setProperty("--from", round > root.dataset.round ? "24px" : "-24px");
  root.dataset.round = round;
  remember({ round });
  holdTabStop(board.querySelector(`.round-${round} .line`));
  markRound();
}

function turnTo(round) {
  showRound(round);
  root.classList.add("turned");
  const sheet = root.querySelector(".sheet");
  if (sheet.getBoundingClientRect().top < 0) sheet.scrollIntoView();
}

root.addEventListener("animationend", () => root.classList.remove("turned"));
root.addEventListener("click", ({ target }) => {
  const round = target.closest("[data-show]")?.dataset.show;
  if (round === undefined) return;
  turnTo(round);
  document.getElementById(`tab-${round}`).focus({ preventScroll: true });
});

let touched;
board.addEventListener("touchstart", ({ touches }) => (touched = touches.length === 1 && touches[0]), { passive: true });
board.addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!touched || visualViewport.scale > 1 || !document.getElementById("tabs").offsetParent) return;
  const across = touched.clientX - end.clientX;
  if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(touched.clientY - end.clientY))) {
    turnTo(String(Number(root.dataset.round) + Math.sign(across)));
  }
});

// An arrow goes to the nearest line that way, as the eye sees it, so one rule serves both layouts.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function center(line) {
  const box = line.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

board.addEventListener("keydown", (event) => {
  const way = ARROWS[event.key];
  if (!way || event.altKey || event.metaKey || !event.target.matches(".line")) return;
  event.preventDefault();
  const [x, y] = center(event.target);
  const ahead = [...board.querySelectorAll(".line")]
    .filter((line) => line.offsetParent)
    .map((line) => {
      const [dx, dy] = center(line).map((at, axis) => at - [x, y][axis]);
      const [along, aside] = [dx * way[0] + dy * way[1], Math.abs(dx * way[1] + dy * way[0])];
      return { line, along, distance: way[0] ? 4 * along + aside : along + 8 * aside };
    })
    .filter(({ along }) => along > 4);
  ahead.sort((a, b) => a.distance - b.distance)[0]?.line.focus();
});

const { round } = history.state ?? {};
showRound(document.getElementById(`tab-${round}`) ? round : root.dataset.round);
