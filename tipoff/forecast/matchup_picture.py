"""A matchup's margins as a chart, for its page and for a notebook."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from tipoff.charts import Chart, distribution_chart, rival_tones
from tipoff.forecast.margins import MarginShape
from tipoff.formatting import percent

if TYPE_CHECKING:
    from tipoff.forecast.matchup import Matchup

CHART_REACH = 3  # standard deviations on each side


@lru_cache(maxsize=512)
def margin_chances(shape: MarginShape, margin: int, margin_sd: int) -> dict[int, float]:
    reach = CHART_REACH * margin_sd
    return {result: shape.chance_of(result, margin, margin_sd) for result in range(margin - reach, margin + reach + 1)}


def margin_chart(matchup: Matchup, tones: tuple[str, str], title: str = "How likely each margin is") -> Chart:
    chances = margin_chances(matchup.dictionary.shape, round(matchup.margin), round(matchup.margin_sd) or 1)
    return distribution_chart(title, matchup.margin, chances, (matchup.a.abbreviation, matchup.b.abbreviation), tones)


def matchup_svg(matchup: Matchup) -> str:
    a, b, favorite = matchup.a, matchup.b, matchup.favorite
    title = f"{a.name} {matchup.score_a}, {b.name} {matchup.score_b}"
    note = f"{favorite.name} wins {percent(max(matchup.p_a, matchup.p_b))} of the time {matchup.floor()}."
    if matchup.without:
        note += f" Without {', '.join(player.name for player in matchup.without)}."
    return margin_chart(matchup, rival_tones(a, b), title).standalone(720, note)
