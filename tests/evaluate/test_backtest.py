import datetime
import json
from xml.etree import ElementTree

import pandas as pd
import pytest

from tests.made_up import team_name
from tipoff.data.tables import GAMES
from tipoff.evaluate.backtest import from_round_of_64, run_backtest, save_backtest
from tipoff.publish.record import track_record

QUICK = ("--model", "stack")  # no network to train


def test_a_backtest_reports_what_it_writes_beside_the_lines_and_rivals(run, games, tmp_path):
    lines, rivals, out, chart = (tmp_path / name for name in ("lines.csv", "rivals.csv", "out.csv", "chart.svg"))
    actual = games["home_score"] - games["away_score"]
    timid = (0.2 * (games["away_id"] - games["home_id"])).round() + 1.5  # about half of the true margin
    games.assign(home_spread=-timid, total=140)[["game_id", "home_spread", "total"]].to_csv(lines)
    games.assign(source="Oracle", margin=actual)[["game_id", "source", "margin"]].head(100).to_csv(rivals)
    files = ("--lines", lines, "--against", rivals, "--out", out, "--chart", chart)
    output = run("backtest", "--seasons", 2025, *QUICK, *files).output

    written = pd.read_csv(out).merge(games[["game_id"]].assign(actual=actual))
    assert len(written) == len(games) and written["p_home"].gt(0.5).eq(written["margin"].gt(0)).all()
    assert f"{(written['margin'] - written['actual']).abs().mean():.3f}" in output
    assert f"{(actual - timid).abs().mean():.3f}" in output
    verdicts = {line.split()[0]: line for line in output.splitlines() if "Margin error" in line}
    assert "Tipoff is better" in verdicts["Betting"] and "Tipoff is worse" in verdicts["Oracle"]
    assert "A profit beyond chance" in output and "Chance shown to cover" in output
    assert written["home"].tolist() == [team_name(team - 1) for team in written["home_id"]]
    assert "Spread, Kelly" in "".join(ElementTree.parse(chart).getroot().itertext())


def test_a_tournament_backtest_has_63_games_a_year(run, store):
    summary = json.loads(run("backtest", "--tournament", *QUICK, "--json").stdout)
    assert [(part["label"], part["accuracy"]["games"]) for part in summary["seasons"]] == [("2024", 63), ("2025", 63)]


def test_the_opening_round_is_not_part_of_the_tournament_backtest(games):
    main_draw = games[games["tournament"]].tail(63)
    opening = main_draw.head(6).assign(date=main_draw["date"].min() - pd.Timedelta(days=1))
    assert from_round_of_64(pd.concat([opening, main_draw], ignore_index=True)).tolist() == [False] * 6 + [True] * 63


def test_the_record_shows_a_saved_backtest_only_up_to_its_day(store, games):
    save_backtest(store, run_backtest(store, [2025], "stack")[0])
    day = datetime.date(2025, 1, 15)
    summary = track_record(store, day).backtest
    assert (summary.last_day, summary.overall.games) == (day, (games["date"] <= pd.Timestamp(day)).sum())
    assert track_record(store, datetime.date(2024, 6, 1)).backtest is None


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("game_id,source\n1,Elo", "needs a column margin or p_home"),
        ("game_id,source,p_home\n1,Elo,55", "line 2: p_home must be a chance"),
        ("game_id,source,margin\n1,Elo,3\n1,ELO,4", "line 3: this source has another forecast"),
    ],
)
def test_a_faulty_file_of_rivals_is_refused(run, store, tmp_path, rows, cause):
    (tmp_path / "rivals.csv").write_text(rows)
    assert cause in run("backtest", "--against", tmp_path / "rivals.csv", code=1).output


def test_a_backtest_with_no_games_says_so(run, store):
    assert store.read(GAMES, [2026])["played"].any()
    assert "no played tournament games" in run("backtest", "--seasons", 2026, "--tournament", code=1).output
    assert "tipoff scrape --league wbb" in run("backtest", "--league", "wbb", code=1).output
