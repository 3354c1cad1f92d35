"""An entrant's changes to Tipoff's submission: blending in other files, and overriding games."""

import re
from collections.abc import Sequence
from pathlib import Path

from tipoff.bracket.stages import split_stage
from tipoff.errors import TipoffError
from tipoff.kaggle.rows import LEAGUE_OF, ROW_ID, Predictions, read_submission, such_as
from tipoff.kaggle.submission import Section

LEAGUE_WORDS = {"mbb": "mbb", "men": "mbb", "wbb": "wbb", "women": "wbb"}
OVERRIDE_FORMS = "'mbb:Duke over UNC', 'mbb:Duke over UNC=0.8', 'wbb:UConn=final-four' or '2026_1181_1314=0.8'"
ROUNDING = 1e-9


def share_in(text: str) -> float | None:
    """0.3 or 30%, from 0 to 1."""
    try:
        share = float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
    except ValueError:
        return None
    return share if 0 <= share <= 1 else None


def blend_weights(wanted: Sequence[str]) -> tuple[float, dict[Path, float]]:
    """Tipoff's weight and each FILE or FILE=WEIGHT's. Tipoff and the files without one split what is left equally."""
    given: dict[Path, float | None] = {}
    for text in wanted:
        name, _, weight = (text, "", "") if Path(text).exists() or "=" not in text else text.rpartition("=")
        if weight and share_in(weight) is None:
            raise TipoffError(f"The weight of {name} must be from 0 to 1, as in {name}=0.3, not {weight!r}.")
        if Path(name) in given:
            raise TipoffError(f"{name} is blended in twice. Give it once, with its whole weight.")
        given[Path(name)] = share_in(weight)
    left = 1 - sum(weight or 0 for weight in given.values())
    if left < -ROUNDING:
        raise TipoffError(f"The weights add up to {1 - left:g}. They may add up to 1 at most: Tipoff takes the rest.")
    equal = max(left, 0) / (1 + list(given.values()).count(None))
    return equal, {path: equal if weight is None else weight for path, weight in given.items()}


def blend(ours: Predictions, our_weight: float, weights: dict[Path, float]) -> Predictions:
    blended = {row: our_weight * chance for row, chance in ours.items()}
    for path, weight in weights.items():
        _, theirs = read_submission(path)
        if missing := [row for row in ours if row not in theirs]:
            raise TipoffError(such_as(f"{path} cannot be blended in, as it lacks some of the sample's rows", missing))
        blended = {row: min(chance + weight * theirs[row], 1.0) for row, chance in blended.items()}
    return blended


def overrides(wanted: Sequence[str], sections: Sequence[Section]) -> Predictions:
    """The rows that the overrides set. Two that disagree on a row are refused."""
    chances: Predictions = {}
    setters: dict[str, str] = {}
    for text in wanted:
        for row, chance in override(text, sections).items():
            if chances.setdefault(row, chance) != chance:
                raise TipoffError(f"The overrides {setters[row]!r} and {text!r} disagree on the game {row}.")
            setters[row] = text
    return chances


def override(text: str, sections: Sequence[Section]) -> Predictions:
    subject, equals, value = (part.strip() for part in text.partition("="))
    chance = share_in(value) if equals else 1.0
    if ROW_ID.fullmatch(subject) and chance is not None:
        if not any(subject in section.pairs for section in sections):
            raise TipoffError(f"The sample has no row {subject}.")
        return {subject: chance}
    section, subject = section_named(subject, sections)
    winner, *losers = re.split(r"\s+(?:over|beats)\s+", subject, flags=re.IGNORECASE)
    if not losers and not ROW_ID.fullmatch(subject):
        return run_of(section, f"{winner}{equals}{value}")
    if len(losers) != 1 or chance is None:
        raise TipoffError(f"Cannot read the override {text!r}. Write {OVERRIDE_FORMS}, with a chance from 0 to 1.")
    first, second = (kaggle_id(section, name) for name in (winner, losers[0]))
    chances = {(first, second): chance, (second, first): 1 - chance}
    if not (rows := {row: chances[pair] for row, pair in section.pairs.items() if pair in chances}):
        raise TipoffError(f"The sample has no row for {winner} against {losers[0]}.")
    return rows


def section_named(subject: str, sections: Sequence[Section]) -> tuple[Section, str]:
    """Most schools have a team in both leagues, so the league is never guessed."""
    word, _, rest = subject.partition(":")
    league = LEAGUE_WORDS.get(word.strip().lower())
    subject = rest.strip() if league else subject
    if not league and re.match(r"[13]\d{3}\b", subject):
        league = LEAGUE_OF[subject[0]]
    fitting = [section for section in sections if league in (None, section.forecast.league.code)]
    if len({section.forecast.season for section in fitting}) > 1:
        raise TipoffError("The sample has several seasons, so override a game by its row, as in 2025_1181_1314=0.8.")
    if len(fitting) != 1:
        raise TipoffError(
            f"Say which of the sample's leagues {subject!r} is about, as in {OVERRIDE_FORMS}."
            if fitting
            else f"The sample has no {league} rows."
        )
    return fitting[0], subject


def kaggle_id(section: Section, name: str) -> int:
    if name.isdecimal() and int(name) in section.teams:
        return int(name)
    team = section.forecast.team(name)
    if found := [kaggle_id for kaggle_id, other in section.teams.items() if other is team]:
        return found[0]
    raise TipoffError(f"The sample has no rows for {team.name}.")


def run_of(section: Section, text: str) -> Predictions:
    """The team wins every game that it could play on its way to that stage."""
    if not (tree := section.tree):
        raise TipoffError(f"{text!r} needs the real bracket, and the {section.forecast.season} seeds are not out yet.")
    name, last_round = split_stage(tree, text)
    team = section.teams[kaggle_id(section, name)]
    if (number := tree.positions.get(team.id)) is None:
        raise TipoffError(f"{team.name} is not in the {section.forecast.season} tournament.")
    games = {row: pair for row, pair in section.in_field.items() if number in pair and tree.meeting[pair] <= last_round}
    return {row: float(first == number) for row, (first, _) in games.items()}
