import random

import pandas as pd
import pytest

from tests.made_up import team_name
from tipoff.data.tables import LINES
from tipoff.errors import TipoffError
from tipoff.scraper.lines_file import read_lines

LINE = {"home_spread": -7.5, "total": 140.0, "home_moneyline": -300.0, "away_moneyline": 250.0}
LAYOUTS = [
    "game_id,home_spread,total,home_moneyline,away_moneyline\n{id},-7.5,140,-300,+250",
    "Date;Home Team;Visitor;Spread;O/U;Home ML;Away ML\n{day};{home};{away};-7,5;140;1,333333;3,5",
    "date,home,away,spread,total,home ml,away ml\n{day},{away},{home},7.5,140,250,-300",
    "date,home,away,spread,total,home ml,away ml\n{late},{home},{away},-7.5,140,-300,250",
    "game_id,date,home,away,spread,total,home ml,away ml\n77,{day},{home},{away},-7.5,140,-300,250",
    "id,date,home,away,spread,total,home ml,away ml\na1b2,{day},{home},{away},-7.5,140,-300,250",
    "game_id,date,home,away,spread,total,home ml,away ml\n{id},1/2/2026,{home},{away},-7.5,140,-300,250",
    "date,team,opponent,spread,total,moneyLine,opponentMoneyLine\n"
    "{day},{away},{home},7.5,140,250,-300\n{day},{home},{away},-7.5,140,-300,250",
    "game_id,team,spread,total,ml\n{id},{away},7.5,140,250\n{id},{home},,,-300",
    "date,team,spread,total,ml,opp ml\n{day},{away},7.5,140,250,-300",
    "date,home,away,favorite,spread,total,fav ml,dog ml\n{day},{away},{home},{home},7.5,140,-300,250",
    "date,home,away,whos_favored,spread,total,home ml,away ml\n{day},{away},{home},away,7.5,140,250,-300",
    "Date,Favorite,Line,Underdog,O/U,Fav ML,Dog ML\n{day},{home},-7.5,{away},140,-300,250",
    "date,home,road,line,total,home ml,road ml\n{day},{home},{away},7.5,140,-300,250",
    "date,home,away,away_spread,total,home ml,away ml\n{day},{home},{away},7.5,140,1/3,5/2",
    "Date,Matchup,Line,Total,Home ML,Away ML\n{day},{away} @ {home},{home} -7.5,o140 (-110),-300,250",
    "date,home,away,spread,total,home ml,away ml\n{day},{away},{home},+7½-110,140u-105,250,-300",
    "Date,Game,Line,Total (O/U),Home ML,Away ML\n{day},{home} vs {away},{home} by 7.5,140,-300,250",
    "Date,Team 1,Team 2,Team 1 Spread,Over,Team 1 ML,Team 2 ML\n{named},{away},@ {home},7.5,o140,250,-300",
    "game_id,spread_open,spread_close,total_open,total_close,home_ml_close,away_ml_close\n{id},-3,-7.5,9,140,-300,250",
    "Date,Rot,VH,Team,Open,Close,ML\n{short},1,V,{away_joined},138,140,250\n{short},2,H,{home_joined},pk,7.5,-300",
    "commence_time,home_team,away_team,bookmaker,market,name,point,price\n"
    + "".join(
        f"{{late}}T01:30:00Z,{{home}},{{away}},{outcome}\n"
        for outcome in [
            "a,spreads,{away},7.5,-110", "b,spreads,{home},-7.5,-110", "c,spreads,{home},-8.5,-105",
            "a,totals,Over,140,-110", "a,h2h,{home},,-300", "a,h2h,{away},,250",
        ]
    ),
]  # fmt: skip


@pytest.fixture
def store(scraped_store):
    return scraped_store


@pytest.fixture
def written(games, tmp_path):
    """A file in which {id}, {day}, {home} and {away} stand for those of a game that the better team won at home."""
    game = games[(games["home_score"] > games["away_score"] + 5) & (games["away_id"] > games["home_id"] + 8)].iloc[-1]
    day, names = game["date"], {side: team_name(game[f"{side}_id"] - 1) for side in ("home", "away")}
    names["named"] = f"{day.day}-{day:%b}"
    names |= {f"{side}_joined": name.replace(" ", "") for side, name in names.items()}
    days = {"day": day.date(), "late": (day + pd.Timedelta(days=1)).date(), "short": f"{day.month}{day.day:02}"}

    def written(text):
        (tmp_path / "lines.csv").write_text(text.format(id=game["game_id"], **days, **names))
        return tmp_path / "lines.csv"

    written.game = game
    return written


@pytest.fixture
def read(store, written):
    def read(text, season=int(written.game["season"]), **options):
        found = read_lines(written(text), store, season, **options)
        assert found.lines["game_id"].tolist() == [written.game["game_id"]]
        return found.lines[list(LINE)].iloc[0].dropna().to_dict(), " ".join(found.notes)

    return read


@pytest.fixture
def fair(games):
    """Some games, each with a sound spread: the made-up teams are numbered from the strongest."""
    played = games[games["played"]].sample(40, random_state=0)
    return played.assign(spread=(played["home_id"] - played["away_id"]) * 0.75)[["game_id", "spread"]]


@pytest.mark.parametrize("text", LAYOUTS)
def test_each_layout_gives_the_stored_home_teams_line(read, text):
    line, notes = read(text)
    assert line == LINE
    assert "left out" not in notes and "fit no" not in notes


def test_a_pick_is_a_spread_of_zero_and_no_line_is_none(read):
    assert read("game_id,spread,total\n{id},PK (-110),NL")[0] == {"home_spread": 0}


def test_what_is_left_out_is_counted_and_named(read):
    line, notes = read(
        "date,home,away,spread,total,home ml\n"
        "{day},{home},{away},-7.5,140,0\n{day},{home},{away},-7.5,150,\n{day},Atlantis,{away},1,140,"
    )
    assert line == {"home_spread": -7.5}
    for note in ("1 of 3 rows fit no stored game: line 4", "'Atlantis'", "left out: line 2.", "left out: lines 2, 3."):
        assert note in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game_id,spread\n1,-3", "No row of"),
        ("date,spread\n{day},-3", "needs the columns"),
        ("game_id,x\n{id},1", "one of"),
        ("Date,VH,Team,Close\n{short},V,{away},140\n{short},H,{home},3", "no year. Import it with --season"),
        ("Date,VH,Team,Close\n{day},V,{away},140\n{day},V,{away},140\n{day},H,{home},3", "line 2: a game needs two"),
        ("game_id,line\n{id},0.5", "do not show whether a minus or a plus .* --favorite-sign"),
        ("date,home,away,spread,total\nsoon,{home},{away},x,1\n{day},{home},{away},1,y", "(?s)3 faults.*line 3: total"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(TipoffError, match=cause):
        read(text, season=None)


def test_the_option_settles_a_sign_that_nothing_else_does(read):
    assert read("game_id,line\n{id},0.5", sign="plus")[0] == {"home_spread": -0.5}
    assert "say otherwise" in read("game_id,spread,home ml\n{id},-7.5,-300", sign="plus")[1]


@pytest.mark.parametrize("heading", ["home_spread", "spread", "line"])
@pytest.mark.parametrize("sign", [1, -1])
def test_spreads_are_read_the_way_round_that_the_games_show(store, fair, tmp_path, heading, sign):
    fair.assign(spread=sign * fair["spread"]).to_csv(tmp_path / "f.csv", header=["game_id", heading], index=False)
    found = read_lines(tmp_path / "f.csv", store)
    assert found.lines.set_index("game_id")["home_spread"].to_dict() == dict(fair.to_numpy())
    assert ("every sign was reversed" in found.notes[1]) == (sign < 0)


def test_favorites_spreads_that_name_no_favorite_are_refused(store, fair, tmp_path):
    fair.assign(spread=-fair["spread"].abs()).to_csv(tmp_path / "f.csv", index=False)
    with pytest.raises(TipoffError, match=r"no one rule of signs: see lines .* column headed favorite"):
        read_lines(tmp_path / "f.csv", store)


def test_a_few_spreads_of_one_sign_are_refused_when_one_of_them_looks_like_the_visitors(store, fair, tmp_path):
    few = pd.concat([fair[fair["spread"] < -6].head(5), fair[fair["spread"].between(2, 4)].head(1)])
    few.assign(spread=-few["spread"].abs()).to_csv(tmp_path / "f.csv", index=False)
    with pytest.raises(TipoffError, match=r"all have one sign, .* 7\. If they are the favorites'"):
        read_lines(tmp_path / "f.csv", store)


def test_moneylines_in_each_others_columns_do_not_reverse_good_spreads(store, fair, tmp_path):
    fair.assign(home_ml=(fair["spread"] > 0).map({True: -400, False: 400})).to_csv(tmp_path / "f.csv", index=False)
    with pytest.raises(TipoffError, match="in each other's columns"):
        read_lines(tmp_path / "f.csv", store)


def test_moneylines_alone_are_refused_when_they_are_the_other_teams(store, fair, tmp_path):
    prices = fair[["game_id"]].assign(home_ml=(fair["spread"] > 0).map({True: 400, False: -400}))
    prices.to_csv(tmp_path / "f.csv", index=False)
    assert len(read_lines(tmp_path / "f.csv", store).lines) == len(fair)
    prices.rename(columns={"home_ml": "away_ml"}).to_csv(tmp_path / "f.csv", index=False)
    with pytest.raises(TipoffError, match="in each other's columns"):
        read_lines(tmp_path / "f.csv", store)


def test_final_scores_are_not_taken_for_lines(store, games, tmp_path):
    games.assign(total=games["home_score"] + games["away_score"])[["game_id", "total"]].to_csv(tmp_path / "f.csv")
    with pytest.raises(TipoffError, match="come from the final scores"):
        read_lines(tmp_path / "f.csv", store)


def test_an_import_says_what_it_read_and_how_many_stored_values_it_changed(run, store, written):
    first = run("import", written("Id,Spread,O/U,Notes\n{id},-7.5,140,x")).stdout
    assert "Read 'Id' as game_id, 'Spread' as spread, 'O/U' as total. Passed over 'Notes'." in first
    second = run("import", written("id,line,total,home ml\n{id},8,140,-300"), "--favorite-sign", "plus").stdout
    assert "Values added: 1. Stored values changed: 1. Already stored: 1." in second
    assert store.read(LINES)["home_spread"].tolist() == [-8]


@pytest.mark.parametrize("seed", range(3))
def test_a_mangled_file_is_read_or_clearly_refused(store, written, seed):
    chance = random.Random(seed)
    for layout in chance.choices(LAYOUTS, k=10):
        cells = written(layout).read_text().replace("\n", ",\n,").split(",")
        cells[chance.randrange(len(cells))] = chance.choice(["", "PK", "0", "1e300", "home", "1/0", "@", *cells])
        try:
            found = read_lines(written(",".join(cells).replace(",\n,", "\n")), store, int(written.game["season"]))
            assert not found.lines["home_spread"].abs().gt(200).any()
        except TipoffError as error:
            assert "lines.csv" in str(error)


def test_another_leagues_file_is_refused_though_some_of_its_rows_fit(store, games, tmp_path):
    rows = games[["date", "home_id", "away_id"]][:200].assign(total=140)
    rows.loc[20:, "away_id"] += 1000
    rows.to_csv(tmp_path / "lines.csv", index=False)
    with pytest.raises(TipoffError, match=r"Only 20 of the 200 rows .* Check the league"):
        read_lines(tmp_path / "lines.csv", store)
