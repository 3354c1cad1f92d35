"""The teams in Kaggle's download, under the store's ids."""

from collections.abc import Iterable

import pandas as pd

from tipoff.data.checks import made_up_id
from tipoff.data.games import KAGGLE
from tipoff.data.store import Store
from tipoff.data.tables import TEAMS
from tipoff.forecast.files import bundled_path, read_dictionary
from tipoff.kaggle.folder import KaggleLeague
from tipoff.leagues import FIRST_SEASON
from tipoff.names import TeamNames
from tipoff.scraper.import_field import NamedTeam

LABELS = ["name", "mascot", "short_name", "abbreviation", "color"]
# Kaggle's abbreviation -> ESPN's id.
CONFERENCES = {
    "aec": 1, "acc": 2, "a_ten": 3, "big_east": 4, "big_sky": 5, "big_south": 6, "big_ten": 7, "big_twelve": 8,
    "big_west": 9, "caa": 10, "cusa": 11, "ivy": 12, "maac": 13, "mac": 14, "meac": 16, "mvc": 18, "nec": 19, "ovc": 20,
    "pac_twelve": 21, "patriot": 22, "sec": 23, "southern": 24, "southland": 25, "swac": 26, "sun_belt": 27, "wcc": 29,
    "wac": 30, "ind": 43, "mwc": 44, "horizon": 45, "a_sun": 46, "summit": 47, "mid_cont": 47, "aac": 62, "gwc": 931,
    "pac_ten": 933,
}  # fmt: skip


def numbers(files: KaggleLeague, name: str, columns: Iterable[str], texts: Iterable[str] = ()) -> pd.DataFrame:
    """A file's whole-number and text columns, from the first season that Tipoff stores."""
    sheet = files.sheet(name, *columns, *texts)
    rows = pd.DataFrame({name: sheet.integers(name) for name in columns} | {name: sheet.texts(name) for name in texts})
    return rows[rows["Season"] >= FIRST_SEASON]


class KaggleTeams:
    """`ids` has Tipoff's id for each of Kaggle's. A school that Tipoff has never met gets a stand-in."""

    def __init__(self, store: Store, files: KaggleLeague) -> None:
        self.files = files
        bundled = read_dictionary(bundled_path(store.league)).teams
        shipped = pd.DataFrame(
            {"team_id": team.id} | {name: getattr(team, name) for name in LABELS} for team in bundled
        )
        stored = store.read(TEAMS).query("member")[["team_id", *LABELS]]
        self.known = pd.concat([shipped, stored]).drop_duplicates("team_id", keep="last").set_index("team_id")
        names = TeamNames([NamedTeam(*team) for team in self.known[list(NamedTeam._fields[1:])].itertuples()])
        matched = files.match([kaggle_id for kaggle_id in files.names if files.fits(kaggle_id, names)], names)
        self.ids = pd.Series({team: matched.get(team, made_up_id(KAGGLE, team)) for team in files.names})
        self.conferences = pd.DataFrame(columns=["Season", "TeamID", "ConfAbbrev"])
        if files.has("TeamConferences"):
            self.conferences = numbers(files, "TeamConferences", ["Season", "TeamID"], ["ConfAbbrev"])

    def table(self, season: int, played: pd.Series) -> pd.DataFrame:
        """The season's members: those with a conference, and any others that `played`."""
        listed = self.conferences[self.conferences["Season"] == season].drop_duplicates("TeamID").set_index("TeamID")
        kaggle_ids = listed.index.union(pd.Index(played.unique())).intersection(self.ids.index)
        teams = self.known.reindex(self.ids[kaggle_ids]).rename_axis("team_id").reset_index().set_axis(kaggle_ids)
        teams["name"] = teams["name"].fillna(pd.Series(self.files.names))
        teams = teams.fillna("").assign(season=season, member=True)
        teams["short_name"] = teams["short_name"].mask(teams["short_name"].eq(""), teams["name"])
        return TEAMS.typed(teams.assign(conference_id=listed["ConfAbbrev"].str.lower().map(CONFERENCES)))
