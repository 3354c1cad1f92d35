"""Hill climbing: improving one bracket against a fixed sample of tournaments."""

import numpy as np

from tipoff.bracket.pool.contest import Contest, Singles
from tipoff.bracket.pool.sample import ROWS_AT_ONCE, Sample
from tipoff.bracket.tree import Floats, Integers

SWEEPS = 5  # through the moves, at most
MOVES_TRIED = 100  # in a sweep: those that cost the fewest expected points
EVIDENCE = 0.75  # standard errors that a change must gain, so that the climb does not chase the sample's luck
CAP, LUCKY = 2, 0.995  # truncated weights: a tournament counts for at most this many times that quantile of the prizes


class Objective:
    """The prize that a bracket adds to those already `held`."""

    def __init__(self, sample: Sample, held: Integers) -> None:
        self.sample, self.allowed = sample, sample.pool.allowed
        self.contest = sample.pool.contest
        self.values = sample.added_by_bin(sample.scored(held))
        self.rows = np.arange(len(self.values))[:, None] * self.values.shape[1]
        self.earnings = sample.earnings

    def __call__(self, brackets: Integers) -> Floats:
        table = self.contest.table(brackets)
        used = np.flatnonzero(table.any(axis=0))
        earnings, table = self.earnings[used].T, table[:, used].T
        totals = np.zeros(len(brackets))
        for start in range(0, len(self.rows), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            bins = self.sample.bins(earnings[rows] @ table)
            bins += self.rows[rows]
            totals += self.values.take(bins).sum(axis=0)
        return totals

    def ranked(self, brackets: Integers) -> Integers:
        return brackets[np.argsort(-self(brackets), kind="stable")]

    def cap(self, brackets: Integers) -> None:
        """Let no tournament count for more than these brackets' luckiest few, or a climb would copy that one."""
        prizes = [self._prizes(self.earnings[picks].sum(axis=0)) for picks in self.contest.columns(brackets)]
        np.minimum(self.values, CAP * np.quantile(prizes, LUCKY, axis=1).max(), out=self.values)

    def climb(self, bracket: Integers) -> Integers:
        """Send one team further at a time, best first, for as long as that pays."""
        picks = self.contest.columns(bracket)
        score = self.earnings[picks].sum(axis=0)
        prizes = self._prizes(score)
        for _ in range(SWEEPS):
            moves = self._moves(bracket)
            gains = self(promoted(self.contest, bracket, moves)) - prizes.sum()
            before = bracket
            for move in moves[np.argsort(-gains, kind="stable")[: (gains > 0).sum()]]:
                trial = promoted(self.contest, bracket, move[None])[0]
                changed = trial != bracket
                trial_picks = self.contest.columns(trial)
                trial_score = score + (self.earnings[trial_picks[changed]] - self.earnings[picks[changed]]).sum(axis=0)
                trial_prizes = self._prizes(trial_score)
                gain = trial_prizes - prizes
                if gain.sum() > EVIDENCE * np.sqrt((gain**2).sum()) and self.allowed.take(trial_picks).all():
                    bracket, picks, score, prizes = trial, trial_picks, trial_score, trial_prizes
            if bracket is before:
                break
        return bracket

    def _prizes(self, score: Singles) -> Singles:
        return self.values.take(self.sample.bins(score) + self.rows[:, 0])

    def _moves(self, bracket: Integers) -> Integers:
        """[move, (slot, round, inherits)]: the changes that give up the smallest part of their expected points."""
        contest, worth = self.contest, self.sample.pool.expected
        slots, rounds = np.nonzero(bracket[contest.slot_games] != np.arange(contest.slots)[:, None])
        moves = np.array([np.tile(slots, 2), np.tile(rounds, 2), np.repeat([0, 1], len(slots))]).T
        trials = promoted(contest, bracket, moves)
        changed = trials != bracket
        kept = (worth.take(self.contest.columns(trials)) * changed).sum(axis=1)
        ratio = kept / np.maximum((worth.take(self.contest.columns(bracket)) * changed).sum(axis=1), 1e-12)
        distinct = np.array(list({trial.tobytes(): row for row, trial in enumerate(trials)}.values()))
        distinct = distinct[self.allowed.take(self.contest.columns(trials[distinct])).all(axis=1)]
        return moves[distinct[np.argsort(-ratio[distinct], kind="stable")[:MOVES_TRIED]]]


def promoted(contest: Contest, bracket: Integers, moves: Integers) -> Integers:
    """[move, game]: the bracket with a slot winning through a round.

    Later games that the displaced team was to win go to the slot if it inherits, else to that team's opponents.
    """
    slots, rounds, inherits = moves.T
    trials = np.tile(bracket, (len(moves), 1))
    rows = np.arange(len(moves))
    for round_, games in enumerate(contest.slot_games[slots].T):
        picked = bracket[games]
        if round_:
            own, other = (trials[rows, contest.slot_games[slots ^ flip, round_ - 1]] for flip in (0, 1 << round_))
            picked = np.where((picked == other) | (picked == own), picked, np.where(inherits, own, other))
        trials[rows, games] = np.where(round_ <= rounds, slots, picked)
    return trials
