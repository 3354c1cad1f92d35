"""The simulation's chances hang together, follow the games, and use nothing decided later."""

import datetime
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import tipoff
from tests.made_up_releases import write_releases
from tipoff.bracket.outlook import season_report
from tipoff.bracket.projection import pick_field
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.forecast.field import FIRST_FOUR, OPENING_TWELVE
from tipoff.forecast.forecast import Forecast
from tipoff.publish.season import rules
from tipoff.publish.season.outlook import season_outlook

FINALS_EVE, SUNDAY_EVE = "2025-03-13", "2025-03-15"


def total(teams, name):
    return np.sum([getattr(team, name) for team in teams], axis=0)


@pytest.mark.parametrize(("day", "size", "elevens"), [("2025-01-15", 68, 6), ("2026-12-01", 76, 6)])
def test_each_simulated_season_fills_the_field_once(home_on, day, size, elevens):
    forecast = tipoff.load("mbb", home_on(day))
    teams = season_report(forecast).teams
    assert total(teams, "p_bid") == pytest.approx(size, abs=0.01) == len(forecast.dictionary.field.entrants)
    assert total(teams, "seeds")[[0, 10]] == pytest.approx([4, elevens], abs=0.01)
    assert total(teams, "odds") == pytest.approx([32, 16, 8, 4, 2, 1], abs=0.01)
    assert total(teams, "wins") == pytest.approx(total(teams, "losses"), abs=0.5)
    for conference in {team.conference for team in teams}:
        members = [team for team in teams if team.conference == conference]
        assert total(members, "p_conference") == pytest.approx(1, abs=0.001) == total(members, "p_automatic")
    for team in teams:
        assert team.odds == sorted(team.odds, reverse=True) and max(team.odds[0], team.p_automatic) <= team.p_bid
        assert (
            team.record[0] <= team.wins_range[0] <= team.wins_range[1] and team.p_conference <= team.p_conference_share
        )


def test_projected_wins_are_the_sum_of_the_chances_that_the_site_shows(january):
    expected = Counter({team.id: team.wins for team in january.teams})
    luck = Counter()
    for game in january.dictionary.games:
        chance = january.game_matchup(game).p_a
        expected.update({game.home_id: chance, game.away_id: 1 - chance})
        luck.update(dict.fromkeys([game.home_id, game.away_id], chance * (1 - chance)))
    teams = january.dictionary.outlook.teams
    assert [team.wins for team in teams] == pytest.approx([expected[team.id] for team in teams], abs=0.12)
    # Doubt about a rating moves all of a team's games together, so its wins spread wider than luck alone would.
    assert all(team.wins_sd**2 > luck[team.id] for team in teams)


def test_a_win_helps_and_a_games_two_outcomes_average_to_todays_chance(january):
    outlook = january.dictionary.outlook
    bid = {team.id: team.p_bid for team in outlook.teams}
    assert set(outlook.stakes) == {game.id for game in january.dictionary.games}
    for game in january.dictionary.games:
        stakes, chance = outlook.stakes[game.id], january.game_matchup(game).p_a
        assert stakes.home_with_win >= stakes.home_with_loss and stakes.away_with_win >= stakes.away_with_loss
        at_home = chance * stakes.home_with_win + (1 - chance) * stakes.home_with_loss
        away = chance * stakes.away_with_loss + (1 - chance) * stakes.away_with_win
        assert (at_home, away) == pytest.approx((bid[game.home_id], bid[game.away_id]), abs=0.015)
    assert max(stakes.swing for stakes in outlook.stakes.values()) > 0.2


@pytest.mark.parametrize("day", ["2025-01-15", FINALS_EVE])
def test_a_replay_gives_the_outlook_that_a_live_run_gave(home_on, day):
    live, replayed = (tipoff.load("mbb", home).dictionary for home in (home_on(day), home_on(day, replay=True)))
    assert live.outlook and (replayed.outlook, replayed.field) == (live.outlook, live.field)


@pytest.fixture
def replayed_with(home_on, january, home):
    """January's outlook from a store of the whole season, after `change(games)`."""

    def outlook(change=lambda games: None, last_day="2025-12-31"):
        shutil.copytree(home_on("2025-01-15", replay=True), home)
        store = Store(home, "mbb")
        change(games := store.read(GAMES, [2025]))
        store.write(2025, [(GAMES, games[games["date"] <= last_day])])
        return season_outlook(store, january)

    return outlook


def later_results(games):
    later = games["date"] > "2025-01-15"
    games.loc[later, ["home_score", "away_score"]] = games.loc[later, ["away_score", "home_score"]].to_numpy()


def later_cancellations(games):
    off = games.index[games["date"].between("2025-02-15", "2025-02-28")][::3]
    games.loc[off, ["played", "status", "home_score", "away_score"]] = [False, "off", pd.NA, pd.NA]


def later_pairings(games):
    march = games["date"] > "2025-03-01"
    games.loc[march, ["home_id", "away_id"]] = (games.loc[march, ["home_id", "away_id"]] + 39) % 80 + 1


@pytest.mark.parametrize("change", [later_results, later_cancellations, later_pairings])
def test_a_replayed_january_knows_nothing_of(replayed_with, january, change):
    assert replayed_with(change) == january.dictionary.outlook


def test_the_committee_rewards_the_wins_so_far_and_not_the_rating_alone(replayed_with, january):
    def lose_every_game(games):
        for own, other in (("home", "away"), ("away", "home")):
            rows = games[f"{own}_id"].eq(20) & games["date"].le("2025-01-15")
            games.loc[rows, f"{own}_score"] = games.loc[rows, f"{other}_score"] - 1

    before, after = january.dictionary.outlook, replayed_with(lose_every_game)
    assert after.teams[19].resume.wins_above_bubble < before.teams[19].resume.wins_above_bubble - 5
    assert after.teams[19].seeds.quantile(0.5) > before.teams[19].seeds.quantile(0.5) + 2
    assert after.projection.seeding.index(20) > before.projection.seeding.index(20) + 8


def test_a_schedule_that_lists_three_days_ahead_does_not_end_the_season(replayed_with):
    for team in replayed_with(last_day="2025-01-18").teams:
        assert team.conference_wins + team.conference_losses == pytest.approx(14, abs=2.1)
        assert team.wins_sd > 0.5 and team.p_conference < 1


@pytest.mark.parametrize(("marked", "lost"), [(1, 1), (99, 0)])
def test_a_game_marked_non_conference_is_left_out_unless_all_a_teams_are(replayed_with, january, marked, lost):
    team = max(january.dictionary.outlook.teams, key=lambda team: sum(team.conference_record))

    def mark(games):
        own = games[["home_id", "away_id"]].eq(team.id).any(axis=1) & (games["home_id"] % 10 == games["away_id"] % 10)
        games["conference_game"] = pd.array(~games.index.isin(games[own].sort_values("date").index[:marked]), "boolean")

    assert sum(replayed_with(mark).teams[team.id - 1].conference_record) == sum(team.conference_record) - lost


def test_a_guessed_entrant_is_marked(home_on):
    dictionary = tipoff.load("mbb", home_on("2025-03-21")).dictionary
    *entrants, last = dictionary.field.entrants
    field = replace(dictionary.field, entrants=[*entrants, replace(last, guessed=True)])
    report = season_report(Forecast(replace(dictionary, field=field)))
    assert [row.id for row in report.teams if row.guessed] == [last.team_id] and report.notes


def test_a_conference_tournament_follows_its_listed_games(home_on, tmp_path, monkeypatch):
    forecast = tipoff.load("mbb", home_on(FINALS_EVE))
    four_teams = [f"mbb,{name},2025,4,0\n" for name in {team.conference for team in forecast.teams}]
    monkeypatch.setattr(rules, "FORMATS", tmp_path / "formats.csv")
    rules.FORMATS.write_text("league,conference,since,entering,hosted\n" + "".join(four_teams))
    outlook = season_outlook(Store(home_on(FINALS_EVE), "mbb"), forecast)
    automatic = {team.id: team.p_automatic for team in outlook.teams if team.p_automatic}
    assert len(forecast.dictionary.games) == 10 and len(automatic) == 20
    for game in forecast.dictionary.games:
        assert automatic[game.home_id] == pytest.approx(forecast.game_matchup(game).p_a, abs=0.025)
        assert outlook.stakes[game.id].away_with_win == 1


def finals(home):
    games = Store(home, "mbb").read(GAMES, [2025])
    games = games[games["date"].eq("2025-03-14")]
    pairs, home_won = games[["home_id", "away_id"]].to_numpy(), games["home_score"] > games["away_score"]
    return [(home, away) if won else (away, home) for (home, away), won in zip(pairs.tolist(), home_won, strict=True)]


def test_champions_have_their_bids_and_are_in_the_projected_field(home_on):
    dictionary = tipoff.load("mbb", home_on(SUNDAY_EVE)).dictionary
    champions = {winner for winner, _ in finals(home_on(SUNDAY_EVE))}
    assert {team.id: team.p_automatic for team in dictionary.outlook.teams if team.p_automatic} == dict.fromkeys(
        champions, 1
    )
    assert (
        champions == set(dictionary.outlook.projection.champions) < {one.team_id for one in dictionary.field.entrants}
    )


def test_an_ineligible_champions_bid_passes_to_the_runner_up(home_on, tmp_path, monkeypatch):
    home = home_on(SUNDAY_EVE)
    winner, loser = finals(home)[0]
    monkeypatch.setattr(rules, "INELIGIBLE", tmp_path / "barred.csv")
    rules.INELIGIBLE.write_text(f"leagues,team_id,team,first,last,reason\nmbb,{winner},Any,2025,2025,a ban\n")
    teams = season_outlook(Store(home, "mbb"), tipoff.load("mbb", home)).teams
    assert (teams[winner - 1].eligible, teams[winner - 1].p_bid, teams[loser - 1].p_automatic) == (False, 0, 1)


def test_a_school_that_has_just_joined_gets_no_bid(run, tmp_path, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2027-01-02")
    write_releases(tmp_path / "mirror", seasons=[2026], teams=80)
    write_releases(tmp_path / "mirror", seasons=[2027], teams=82, through=datetime.date(2027, 1, 1))
    run("update", "--league", "mbb", "--seasons", "2026-2027")
    barred = tipoff.load().table("season").query("not eligible")
    assert sorted(barred["id"]) == [81, 82] and not barred["p_bid"].any()


def test_the_real_field_takes_the_simulations_place(home_on):
    forecast = tipoff.load("mbb", home_on("2025-03-21"))
    report, field = season_report(forecast), forecast.dictionary.field
    assert report.selected and report.bubble is None
    assert {row.id: row.seed for row in report.teams if row.p_bid} == {one.team_id: one.seed for one in field.entrants}
    assert {row.id for row in report.teams if row.odds[0] == 1} == {result.winner_id for result in field.results}


def test_the_nba_has_a_play_in_and_four_rounds(home_on):
    teams = season_report(tipoff.load("nba", home_on("2025-01-15", "nba"))).teams
    for conference in ("East", "West"):
        members = [team for team in teams if team.conference == conference]
        sums = [total(members, name) for name in ("p_conference", "p_automatic", "p_play_in", "p_bid")]
        assert sums == pytest.approx([1, 6, 4, 8], abs=0.01)
    assert total(teams, "odds") == pytest.approx([8, 4, 2, 1], abs=0.01)
    assert all(team.p_automatic <= team.p_bid <= team.p_automatic + team.p_play_in + 0.001 for team in teams)


def test_every_format_on_record_is_a_whole_knockout():
    for row in pd.read_csv(rules.FORMATS, dtype={"entering": str}).itertuples():
        entering = tuple(map(int, row.entering.split()))
        alive = set(range(sum(entering)))
        for better, worse, _ in rules.Format(entering, row.hosted).games():
            assert better < worse and {better, worse} <= alive
            alive.remove(worse)
        assert alive == {0}


@given(st.integers(0, 2**32 - 1), st.sampled_from([(), FIRST_FOUR, OPENING_TWELVE]), st.integers(0, 32))
def test_the_committee_takes_every_champion_and_then_the_best_of_the_rest(seed, opening, conferences):
    random = np.random.default_rng(seed)
    selection, seeding = random.normal(size=(2, 1, 120))
    automatic = random.permutation(120) < conferences
    first, second = pick_field(selection, seeding, automatic[None], opening)
    field = {*first[0], *second[0]}
    rest = [team for team in np.argsort(-selection[0]) if not automatic[team]]
    assert field == {*np.flatnonzero(automatic), *rest[: 64 + len(opening) - conferences]}
    assert tuple(np.flatnonzero(first[0] != second[0]) // 4 + 1) == opening
