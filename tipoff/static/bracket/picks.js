// The picks as the page holds them, so that none waits for the server: a list of [team id, round]. Round 0 is the
// opening round. The rules are those of tipoff/bracket/picks.py, and a test holds the two together.
import { slotOf } from "./path.js";

export const ROUNDS = 6;

/** The game that a slot's team plays in a round. From round 1 on, that is its element's id. */
export const gameOf = (slot, round) => `g${round}-${slot >> round}`;

/** Game -> its pick. A pick from before a reload may be of a team that has since left the field. */
export const byGame = (picks) =>
  new Map(picks.filter(([team]) => slotOf(team) !== undefined).map((pick) => [gameOf(slotOf(pick[0]), pick[1]), pick]));

const realWinner = (game) => document.querySelector(`#${game} .won`)?.dataset.team;

function pruned(games) {
  for (const [team, round] of [...games.values()].sort((a, b) => a[1] - b[1])) {
    const [slot, feeder] = [slotOf(team), gameOf(slotOf(team), round - 1)];
    const arrives = round < 2 || [games.get(feeder)?.[0], realWinner(feeder)].some((there) => slotOf(there) === slot);
    if (!arrives) games.delete(gameOf(slot, round));
  }
  return [...games.values()];
}

/** A team wins its opening-round game on the way, unless it stands for its `pair`. */
export function advance(picks, team, lastRound, pair) {
  const games = byGame(picks);
  const opens = !pair && document.querySelector(`.round-0 .line[name][data-team="${team}"]`);
  for (let round = opens ? 0 : 1; round <= lastRound; round++) {
    const game = gameOf(slotOf(team), round);
    if (!round || !realWinner(game)) games.set(game, [team, round]);
  }
  return pruned(games);
}

export function withdraw(picks, team, round) {
  const games = byGame(picks);
  games.delete(gameOf(slotOf(team), round));
  return pruned(games);
}

/** The long form of a link's code, which stands in until the server gives the short one. */
export function spelled(tournament, picks) {
  const rounds = new Map();
  for (const [team, round] of picks) rounds.set(team, `${rounds.get(team) ?? ""}${round}`);
  return [tournament, ...[...rounds].map((team) => team.join("_"))].join("-");
}
