import pandas as pd
import pytest

from tests.made_up import team_name
from tipoff.errors import TipoffError
from tipoff.scraper.lines_file import read_lines

LINE = {"home_spread": -3.5, "total": 140.0, "home_moneyline": -200.0, "away_moneyline": 150.0}


@pytest.fixture
def store(scraped_store):
    return scraped_store


@pytest.fixture
def read(store, games, tmp_path):
    """Read a file in which {id}, {day}, {home} and {away} stand for one stored game's."""
    game = games.iloc[0]

    def read(text):
        day, names = game["date"], {side: team_name(game[f"{side}_id"] - 1) for side in ("home", "away")}
        days = {"day": day.date(), "late": (day + pd.Timedelta(days=1)).date()}
        (tmp_path / "lines.csv").write_text(text.format(id=game["game_id"], **days, **names))
        found = read_lines(tmp_path / "lines.csv", store)
        assert found.lines["game_id"].tolist() == [game["game_id"]]
        return found.lines[list(LINE)].iloc[0].dropna().to_dict(), " ".join(found.notes)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "game_id,home_spread,total,home_moneyline,away_moneyline\n{id},-3.5,140,-200,+150",
        "Date;Home Team;Visitor;Spread;O/U;Home ML;Away ML\n{day};{home};{away};-3,5;140;1,5;2,5",
        "date,home,away,spread,total,home ml,away ml\n{day},{away},{home},3.5,140,150,-200",
        "date,home,away,spread,total,home ml,away ml\n{late},{home},{away},-3.5,140,-200,150",
        "game_id,date,home,away,spread,total,home ml,away ml\n77,{day},{home},{away},-3.5,140,-200,150",
        "id,date,home,away,spread,total,home ml,away ml\na1b2,{day},{home},{away},-3.5,140,-200,150",
        "date,team,opponent,spread,total,moneyLine,opponentMoneyLine\n"
        "{day},{away},{home},3.5,140,150,-200\n{day},{home},{away},-3.5,140,-200,150",
    ],
)
def test_each_layout_gives_the_stored_home_teams_line(read, text):
    assert read(text) == (LINE, "")


def test_a_pick_is_a_spread_of_zero_and_no_line_is_none(read):
    assert read("game_id,spread,total\n{id},PK,NL") == ({"home_spread": 0}, "")


def test_what_is_left_out_is_counted_and_named(read):
    line, notes = read(
        "date,home,away,spread,total,home ml\n"
        "{day},{home},{away},-3.5,140,0\n{day},{home},{away},-3.5,150,\n{day},Atlantis,{away},1,140,"
    )
    assert line == {"home_spread": -3.5}
    assert "1 of 3" in notes and "'Atlantis'" in notes and "line 2" in notes and "disagree" in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game_id,spread\n1,-3", "No row of"),
        ("date,spread\n{day},-3", "needs the columns"),
        ("game_id,x\n{id},1", "one of"),
    ],
)
def test_a_file_with_nothing_to_use_is_refused(read, text, cause):
    with pytest.raises(TipoffError, match=cause):
        read(text)


def test_expected_margins_in_place_of_spreads_are_refused(store, games, tmp_path):
    games.assign(line=(games["away_id"] - games["home_id"]) / 3)[["game_id", "line"]].to_csv(tmp_path / "f.csv")
    with pytest.raises(TipoffError, match="wrong sign"):
        read_lines(tmp_path / "f.csv", store)


def test_another_leagues_file_is_refused_though_some_of_its_rows_fit(store, games, tmp_path):
    rows = games[["date", "home_id", "away_id"]][:200].assign(total=140)
    rows.loc[20:, "away_id"] += 1000
    rows.to_csv(tmp_path / "lines.csv", index=False)
    with pytest.raises(TipoffError, match=r"Only 20 of the 200 rows .* Check the league"):
        read_lines(tmp_path / "lines.csv", store)
