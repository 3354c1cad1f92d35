"""What people call the rounds: one vocabulary for the headings of picks and entries, and for options.

"Sweet 16" may head the teams that win that round or those that reach it. The names beside it show which.
"""

from collections.abc import Collection

from tipoff.sheets.sheet import Sheet, heading_key

# The seven places that a team can reach, from the round of 64 to the title. A championship can be reached or won.
PLACES = [
    "r64|ro64|rd64|round of 64|round 64|last 64|first round|1st round",
    "r32|ro32|rd32|round of 32|round 32|last 32|second round|2nd round",
    "s16|r16|sweet 16|sweet sixteen|round of 16|last 16|regional semifinals|third round|3rd round",
    "e8|elite 8|elite eight|round of 8|last 8|quarterfinals|regional finals|regional final|fourth round|4th round",
    "f4|ff|final 4|final four|semifinals|semifinal|national semifinals|fifth round|5th round",
    "ncg|f2|final|finals|final 2|finalists|title game|championship game|national championship game|national final|"
    "sixth round|6th round|championship|national championship",
    "champion|champ|champs|champions|title|national champion|winner|championship|national championship",
]
NUMBERED = ("round{}", "r{}", "rd{}", "rd{} win")
ROUND_COLUMNS = {
    f"round{number}": [*(form.format(number) for form in NUMBERED), *names.split("|")]
    for number, names in enumerate(PLACES, 1)
}
ROUND_HEADINGS = "round1 to round6, R64 to NCG, or the rounds' names"


def places_called(text: str) -> list[int]:
    """The places, from 0 for the round of 64, that these words may mean."""
    return [place for place, names in enumerate(PLACES) if heading_key(text) in map(heading_key, names.split("|"))]


def rounds_won(places: Collection[int], rounds: int) -> dict[int, int]:
    """For the places that one file names: the round, from 0, that the teams under each have won. Empty if unclear.

    R64 to NCG are rounds won. So are R32 to Champion, which name where the winners get to.
    """
    last = sorted(places)[-rounds:]
    in_a_row = len(last) == rounds and last[-2] - last[0] == rounds - 2
    return {place: round_ for round_, place in enumerate(last)} if in_a_row else {}


def round_columns(sheet: Sheet, rounds: int) -> list[str]:
    """The column for the winners of each round, or none. The sheet was read with ROUND_COLUMNS."""
    columns = list(ROUND_COLUMNS)
    by_position = {sheet.positions[columns[place]][0]: place for place in range(7)[::-1] if sheet.has(columns[place])}
    return [columns[place] for place in rounds_won(by_position.values(), rounds)]
