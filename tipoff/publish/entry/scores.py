"""A Kaggle submission against the results at hand, beside the one that Tipoff would have entered."""

from pathlib import Path

import pandas as pd

from tipoff import load
from tipoff.evaluate.submissions import game_losses, score_table, stored_results
from tipoff.kaggle.folder import KaggleLeague
from tipoff.kaggle.results import Result, scored_games
from tipoff.kaggle.rows import Predictions, Sample
from tipoff.kaggle.submission import Section
from tipoff.model.weights import seen_note
from tipoff.publish.entry.forecasts import Key, fair_for
from tipoff.publish.entry.frozen import FrozenSeasons


def score_submission(home: Path, folder: Path, rows: Sample, chances: Predictions) -> tuple[pd.DataFrame, list[str]]:
    """`score_table` for the submission, and notes on what it leaves out."""
    results: dict[Key, set[Result]] = {}
    ours: Predictions = {}
    notes = []
    for league in sorted({league for league, _ in rows.pairs}):
        files, frozen, live = KaggleLeague(folder, league), FrozenSeasons(home, league), load(league, home)
        listed, replayed = scored_games(files), []
        for season in sorted(season for code, season in rows.pairs if code == league):
            played, pairs = listed.get(season, set()), rows.pairs[league, season]
            if not played and season in frozen.history.years:
                played = stored_results(frozen.store, files, season)
            if not played:
                notes.append(f"No results of the {season} {league} tournament are at hand yet.")
                continue
            results[league, season] = played
            if season not in frozen and not fair_for(live, season):
                notes.append(f"For Tipoff's {season} {league} score, first run: tipoff import {folder}")
                continue
            replayed += [season] * (season in frozen)
            met = {row: pair for row, pair in pairs.items() if pair in played or pair[::-1] in played}
            ours |= Section(frozen.forecast(season) if season in frozen else live, files, met).chances()
        if seen := seen_note(league, replayed):
            notes.append(seen)
    return score_table(game_losses(results, chances, ours, rows.name)), notes
