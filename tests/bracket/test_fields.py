"""Where the field comes from, and that it knows nothing of later days."""

import datetime
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_fields import field_text, made_up_field, made_up_forecast
from tests.made_up_releases import write_releases
from tipoff.app.factory import create_app
from tipoff.bracket.field_file import with_field_file
from tipoff.bracket.link import encode
from tipoff.bracket.notes import field_notes
from tipoff.bracket.picks import no_picks
from tipoff.bracket.projection import project_field
from tipoff.bracket.tree import build_tree, with_field
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.errors import TipoffError
from tipoff.forecast import files
from tipoff.forecast.field import Outcome
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday
from tipoff.publish.dictionary import publish
from tipoff.publish.field import choose_field
from tipoff.publish.field_from_schedule import region_name
from tipoff.scraper.import_field import import_field, stored_field

SUNDAY = selection_sunday(2026)
TYPED = field_text(made_up_field(68))


def day(after_sunday):
    return SUNDAY + datetime.timedelta(days=after_sunday)


def forecast_on(as_of, league="mbb"):
    return Forecast(made_up_dictionary(league, 72, as_of))


@pytest.fixture
def scraped(run, tmp_path):
    """A store of the made-up 2026 season, as it stood at the end of a day."""

    def scrape(through):
        mirror = write_releases(tmp_path / f"mirror{through}", seasons=[2026], teams=72, through=through)
        run("--home", tmp_path / str(through), "scrape", "--seasons", 2026, "--mirror", mirror)
        return Store(tmp_path / str(through), "mbb")

    return scrape


@pytest.fixture
def typed(tmp_path):
    def write(text=TYPED):
        (tmp_path / "field.csv").write_text(text)
        return tmp_path / "field.csv"

    return write


@pytest.mark.parametrize("size", [64, 68, 76])
def test_a_typed_field_gives_its_teams_their_places(typed, size):
    field = with_field_file(made_up_forecast(76), typed(field_text(made_up_field(size)))).dictionary.field
    assert (field.regions, set(field.entrants)) == (made_up_field(size).regions, set(made_up_field(size).entrants))


def test_a_field_saved_by_a_spreadsheet_reads_as_a_clean_one(typed):
    untidy = TYPED.replace(",", " ; ").replace("region", "REGION").replace("East ; 2 ", "EAST. ; #2 ")
    fields = [
        with_field_file(made_up_forecast(68), typed(text)).dictionary.field
        for text in (TYPED, "My pool\n\n" + untidy.replace("\n", "\r\n\r\n"))
    ]
    assert fields[0] == fields[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("East,2,Hazel Bay\n", "", "no row for seed 2 in East"),
        ("East,2,Hazel Bay", "East,2,Alder Bay", "line 3: Alder Bay is listed twice"),
        ("East,2,Hazel Bay", "East,2,Nowhere Tech", "line 3: .*Nowhere Tech"),
        ("East,2,", "East,17,", "line 3: '17' is not a seed"),
        ("East,2,", "Eats,2,", "line 3: 'Eats' is a fifth region"),
        ("East,2,", "East,11,", "third team at seed 11 in East"),
        ("East,2,Hazel Bay\n", "East,2,Hazel Bay\nEast,2,Birch Lake\n", "has 69 teams"),
        ("region,", "area,", "no column 'region'"),
    ],
)
def test_a_faulty_field_is_refused_with_its_row_and_cause(typed, old, new, message):
    assert old in TYPED
    with pytest.raises(TipoffError, match=message):
        with_field_file(made_up_forecast(68), typed(TYPED.replace(old, new)))


@pytest.mark.parametrize(
    ("league", "season", "opening"),
    [("wbb", 2021, {}), ("mbb", 2026, {11: 2, 16: 2}), ("wbb", 2027, {11: 2, 12: 4, 15: 2, 16: 4})],
)
def test_a_projected_field_has_its_seasons_format(league, season, opening):
    forecast = Forecast(made_up_dictionary(league, 120, datetime.date(season, 1, 15)))
    tree = build_tree(with_field(forecast, project_field(forecast)))
    assert Counter(tree.seeds[teams[0]] for teams in tree.slot_teams if len(teams) == 2) == opening
    assert len(tree.positions) == 64 + sum(opening.values())
    assert "projection" in field_notes(tree)[0]
    assert all(tree.teams[a].conference_id != tree.teams[b].conference_id for a, b in first_round(tree))


def first_round(tree):
    return zip(*(tree.meeting == 0).nonzero(), strict=True)


def test_a_projection_invites_a_weak_conferences_best_team_and_rewards_winning():
    dictionary = made_up_dictionary(count=120, as_of=day(-60))
    teams = [replace(team, conference_id=99) if team.id > 110 else team for team in dictionary.teams]

    def seeds(scored):
        """With the last ten teams all losing, and the twentieth scoring this much in each game."""
        points = {20: scored, **dict.fromkeys(range(111, 121), 0)}
        changed = [
            replace(team, results=[replace(result, scored=points[team.id]) for result in team.results])
            if team.id in points
            else team
            for team in teams
        ]
        return {e.team_id: e.seed for e in project_field(Forecast(replace(dictionary, teams=changed))).entrants}

    assert [seed for team, seed in seeds(200).items() if team > 110] == [16]
    assert seeds(200)[20] < seeds(0)[20]


def test_the_users_field_beats_the_bundled_one_which_beats_the_schedule(scraped, typed, tmp_path, monkeypatch):
    store = scraped(SUNDAY)
    monkeypatch.setattr(files, "BUNDLED", tmp_path / "bundled" / "forecasts")
    assert choose_field(store, forecast_on(SUNDAY)).source == "schedule"
    publish_into(tmp_path / "bundled", made_up_dictionary(as_of=selection_sunday(2025), field=made_up_field(64)))
    assert choose_field(store, forecast_on(SUNDAY)).source == "schedule"
    publish_into(tmp_path / "bundled", made_up_dictionary(field=made_up_field(64, results=[Outcome(1, 64, 70, 60)])))
    assert choose_field(store, forecast_on(SUNDAY)) == made_up_field(64, source="bundled")
    import_field(store, typed(), 2026)
    assert len(choose_field(store, forecast_on(SUNDAY)).entrants) == 68
    assert choose_field(store, forecast_on(day(-1))).source == "projected"


def test_a_field_is_the_same_whether_or_not_the_store_holds_later_days(scraped):
    whole = scraped(day(30))
    for after, played, guessing in [(-60, 0, False), (0, 0, True), (6, 48, True), (13, 60, False)]:
        field = choose_field(whole, forecast_on(day(after)))
        assert field == choose_field(scraped(day(after)), forecast_on(day(after)))
        assert (len(build_tree(with_field(forecast_on(SUNDAY), field)).results), field.semifinals_guessed) == (
            played,
            guessing,
        )
    assert {*field.regions[:2]} in ({"East", "West"}, {"South", "Midwest"})


def test_publishing_in_january_on_selection_sunday_and_mid_tournament_gives_that_days_page(run, home, tmp_path):
    run("scrape", "--mirror", write_releases(tmp_path / "mirror", seasons=[2024, 2025], teams=72, through=SUNDAY))
    pages = []
    for as_of in ("2025-01-15", "2025-03-16", "2025-03-22"):
        publish(Store(home, "mbb"), datetime.date.fromisoformat(as_of), refit_days=90)
        pages.append(create_app(home).test_client().get("/mbb/bracket").text)
    assert ["The projected 2025" in page for page in pages] == [True, False, False]
    assert ["The pairing is a guess" in page for page in pages] == [False, True, True]
    assert [page.count(' won"') for page in pages] == [0, 0, 48]


def test_what_the_schedule_does_not_settle_is_marked_as_a_guess(scraped):
    store = scraped(SUNDAY)
    games = store.read(GAMES)
    store.write(2026, [(GAMES, games[~(games["tournament"] & games["home_id"].eq(1))].assign(headline=""))])
    field = choose_field(store, forecast_on(SUNDAY))
    assert sorted(entrant.seed for entrant in field.entrants if entrant.guessed) == [1, 16]
    slots, regions = field_notes(build_tree(with_field(forecast_on(SUNDAY), field)))
    assert "guesses stand in" in slots
    assert "which games share a region" in regions


def test_a_forfeit_sends_its_winner_on(scraped):
    store = scraped(day(30))
    games = store.read(GAMES)
    forfeit = games.index == games.index[games["tournament"]][0]
    store.write(2026, [(GAMES, games.assign(played=games["played"] & ~forfeit))])
    field = choose_field(store, forecast_on(day(30)))
    assert len(build_tree(with_field(forecast_on(SUNDAY), field)).played) == 63
    assert field.results[-1].winner_score is None


@pytest.mark.parametrize(
    ("headline", "region"),
    [
        ("NCAA Women's Championship - Regional 2 in Albany - 1st Round", "Albany 2"),
        ("NCAA Men's Basketball Championship - East Region - First Four", "East"),
        ("MEN'S BASKETBALL CHAMPIONSHIP - MIDWEST REGION - 2ND ROUND", "Midwest"),
        ("SOUTH - SWEET 16", "South"),
        ("NCAA Women's Championship - Final Four", None),
        ("", None),
    ],
)
def test_a_region_is_read_from_a_headline(headline, region):
    assert region_name(headline) == region


def test_the_real_womens_schedules_give_kaggles_fields(run, home, shared_data):
    run("scrape", "--league", "wbb", "--seasons", "2024-2025", "--mirror", shared_data / "releases")
    store = Store(home, "wbb")
    bundled = files.read_dictionary(files.bundled_path("wbb"))

    def tree(season, after_sunday):
        forecast = Forecast(
            replace(bundled, season=season, as_of=selection_sunday(season) + datetime.timedelta(after_sunday))
        )
        return build_tree(with_field(forecast, choose_field(store, forecast)))

    on_sunday = tree(2025, 0)
    assert sum(entrant.guessed for entrant in on_sunday.entrants) == 4
    assert (len(on_sunday.teams), on_sunday.field.semifinals_guessed, on_sunday.results) == (68, True, {})
    from_schedule = {season: tree(season, 30) for season in (2024, 2025)}
    run("import", shared_data / "kaggle", "--league", "wbb")
    assert stored_field(store, 2026).regions == ["Fort Worth 1", "Sacramento 4", "Fort Worth 3", "Sacramento 2"]
    for season, derived in from_schedule.items():
        imported = tree(season, 30)
        assert (derived.field.source, imported.field.source, len(derived.results)) == ("schedule", "imported", 67)
        assert encode(derived, no_picks(derived)) == encode(imported, no_picks(imported))
