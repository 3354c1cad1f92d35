"""Have version 0.1.0 make a home folder from made-up data, and note what it answered there.

python -m tests.released.make_home PATH    of a `tipoff` command of that version, with its `train` extra
"""

import datetime
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.made_up_fields import field_text, made_up_field
from tests.made_up_releases import made_up_season, write_season
from tipoff.scraper.releases import PLAYER_BOX, SCHEDULE

ARCHIVE = Path(__file__).with_name("home.tar.xz")
TEAMS = 72
DAYS = [datetime.date(2026, 2, 2), datetime.date(2026, 2, 3), datetime.date(2026, 3, 15)]


def write_mirror(mirror, through):
    """The schedule does not list the tournament yet, so the field is the imported one."""
    last, this = made_up_season(season=2025, teams=TEAMS), made_up_season(teams=TEAMS, through=through)
    write_season(mirror, "mbb", 2025, {kind: rows for kind, rows in last.items() if kind != PLAYER_BOX})
    write_season(mirror, "mbb", 2026, this | {SCHEDULE: this[SCHEDULE].query("tournament_id != 22")})
    return mirror


def make_home(release, scratch):
    home = scratch / "home"

    def tipoff(*arguments):
        return subprocess.run([release, "--home", home, *arguments], check=True, stdout=subprocess.PIPE).stdout

    games = made_up_season(teams=TEAMS)[SCHEDULE]
    games = games[games["game_date"].eq(DAYS[1])]
    games[["game_id"]].assign(home_spread=(games["home_id"] - games["away_id"]) / 2, total=140.5).to_csv(
        scratch / "lines.csv", index=False
    )
    (scratch / "field.csv").write_text(field_text(made_up_field(68)))
    for day in DAYS[:2]:
        tipoff("update", "--league", "mbb", "--mirror", write_mirror(scratch / "mirror", day))
    tipoff("import", scratch / "lines.csv", scratch / "field.csv")
    tipoff("update", "--league", "mbb", "--mirror", write_mirror(scratch / "mirror", DAYS[2]), "--as-of", str(DAYS[2]))
    answers = {
        "bracket": json.loads(tipoff("bracket", "--fill", "random", "--draw", "7", "--json")),
        "predict": json.loads(tipoff("predict", "1", "2", "--json")),
    }
    (home / "answers.json").write_text(json.dumps(answers))
    shutil.rmtree(home / "cache")
    shutil.make_archive(ARCHIVE.parent / "home", "xztar", home)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make_home(Path(sys.argv[1]), Path(folder))
