"""Where the field comes from, and that it knows nothing of later days."""

import datetime
import itertools
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.made_up import made_up_dictionary, publish_into, team_name
from tests.made_up_espn import scoreboard
from tests.made_up_fields import field_text, made_up_field, made_up_forecast
from tests.made_up_march import SUNDAY as MARCH_SUNDAY
from tests.made_up_march import March
from tests.made_up_releases import write_releases
from tipoff import load
from tipoff.app.factory import create_app
from tipoff.bracket.field_file import with_field_file
from tipoff.bracket.notes import field_notes
from tipoff.bracket.positional_link import prefix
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
from tipoff.scraper.releases import SCHEDULE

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
        ("East,2,Hazel Bay\n", "East,2,Hazel Bay/Birch Lake\n", "line 3: Birch Lake is a second team at seed 2"),
        ("East,12,", "East,12,Birch Lake / ", "has 69 teams"),
        ("East,2,", ",2,", "line 3: region is empty"),
        ("region,", "area,", "no column 'region'"),
    ],
)
def test_a_faulty_field_is_refused_with_its_row_and_cause(typed, old, new, message):
    assert old in TYPED
    with pytest.raises(TipoffError, match=message):
        with_field_file(made_up_forecast(68), typed(TYPED.replace(old, new)))


def test_all_of_a_files_faults_are_reported_in_one_run(typed):
    faulty = TYPED.replace("East,2,Hazel Bay", "East,2,Nowhere Tech").replace("East,3,", "East,33,")
    with pytest.raises(TipoffError, match=r"(?s)3 faults.*line 3: .*Nowhere.*line 4: '33'.*line 5: 'Eats'"):
        with_field_file(made_up_forecast(68), typed(faulty.replace("East,4,", "Eats,4,")))


def test_pairs_in_one_cell_merged_regions_and_seeds_around_names_read_as_a_clean_file(typed):
    field, rows = made_up_field(76), ["region,seed,team"]
    for region, seed in itertools.product(field.regions, range(1, 17)):
        names = [team_name(one.team_id - 1) for one in field.entrants if (one.region, one.seed) == (region, seed)]
        rows.append(f"{region * (seed == 1)},{seed}," + "/".join(f"No. {seed} {name} (24-7)" for name in names))
    read = with_field_file(made_up_forecast(76), typed("\n".join(rows))).dictionary.field
    assert (read.regions, set(read.entrants)) == (field.regions, set(field.entrants))


@pytest.mark.parametrize("layout", ["side by side", "regions as headings", "merged seeds", "mixed spellings"])
def test_other_layouts_read_as_a_clean_file(typed, layout):
    field, rows = made_up_field(76), ["region,seed,team"]
    names = {}
    for entrant in field.entrants:
        names.setdefault((entrant.region, entrant.seed), []).append(team_name(entrant.team_id - 1))
    for region, seed in itertools.product(field.regions, range(1, 17)):
        spelled = {1: region.upper(), 2: f"{region} Region"}.get(seed, region)
        rows += {
            "regions as headings": [f"{region},,"] * (seed == 1) + [f",{seed},{name}" for name in names[region, seed]],
            "merged seeds": [f"{region},{seed}," + "\n,,".join(names[region, seed])],
        }.get(layout, [f"{spelled},#{seed},{name}" for name in names[region, seed]])
    if layout == "side by side":
        rows = [",".join(["Seed", *field.regions])]
        rows += [",".join([str(n), *("/".join(names[region, n]) for region in field.regions)]) for n in range(1, 17)]
    read = with_field_file(made_up_forecast(76), typed("\n".join(rows))).dictionary.field
    assert (read.regions, set(read.entrants)) == (field.regions, set(field.entrants))


def test_a_files_order_yields_to_a_known_pairing_and_is_otherwise_stated_as_a_guess(typed):
    path = typed(field_text(replace(made_up_field(68), regions=["East", "West", "South", "Midwest"])))
    known, unknown = (
        build_tree(with_field_file(made_up_forecast(68, semifinals_guessed=guess), path)) for guess in (False, True)
    )
    assert "published field's, whatever the order of the file: East against South" in field_notes(known)[0]
    assert "The pairing is a guess: East against West" in field_notes(unknown)[0]
    assert (known.field.regions[1], unknown.field.regions[1]) == ("South", "West")


@pytest.mark.parametrize("case", ["sorted_by_region.csv", "slash_pairs.csv", "merged_region_cells.csv", "xlsx"])
def test_real_field_files_give_the_reference_whether_imported_or_given(case, run, store, shared_data):
    cases = shared_data.parent / "cases"
    path = cases / ("field.xlsx" if case == "xlsx" else f"field_{case}")
    reference, given = (with_field_file(load("mbb"), file) for file in (cases / "field_right_order.csv", path))
    run("import", path, "--season", 2026)
    for field in (given.dictionary.field, stored_field(store, 2026)):
        assert {*field.regions[:2]} in ({"East", "South"}, {"West", "Midwest"})
        assert (set(field.entrants), field.semifinals_guessed) == (set(reference.dictionary.field.entrants), False)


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


def test_a_projection_invites_a_weak_conferences_best_team():
    dictionary = made_up_dictionary(count=120, as_of=day(-60))
    teams = [replace(team, conference_id=99) if team.id > 110 else team for team in dictionary.teams]
    field = project_field(Forecast(replace(dictionary, teams=teams)))
    assert [entrant.seed for entrant in field.entrants if entrant.team_id > 110] == [16]


def test_the_users_field_beats_the_bundled_one_which_beats_the_schedule(scraped, typed, tmp_path, monkeypatch):
    store = scraped(SUNDAY)
    monkeypatch.setattr(files, "BUNDLED", tmp_path / "bundled" / "forecasts")
    real = choose_field(store, forecast_on(SUNDAY))
    assert real.source == "schedule"
    real = replace(real, source="imported", semifinals_guessed=False)
    publish_into(tmp_path / "bundled", made_up_dictionary(as_of=selection_sunday(2025), field=real))
    assert choose_field(store, forecast_on(SUNDAY)).source == "schedule"
    publish_into(tmp_path / "bundled", made_up_dictionary(field=replace(real, results=[Outcome(1, 64, 70, 60)])))
    assert choose_field(store, forecast_on(SUNDAY)) == replace(real, source="bundled")
    import_field(store, typed(field_text(real)), 2026)
    assert choose_field(store, forecast_on(SUNDAY)).source == "imported"
    assert choose_field(store, forecast_on(day(-1))).source == "projected"


def test_real_games_win_over_an_import_that_they_contradict_and_an_import_can_be_removed(scraped, typed, run):
    store = scraped(day(30))
    real = choose_field(store, forecast_on(day(30)))
    mispaired = replace(real, regions=[real.regions[place] for place in (0, 2, 1, 3)])
    import_field(store, typed(field_text(mispaired)), 2026)
    on_sunday, in_april = (choose_field(store, forecast_on(day(after))) for after in (0, 30))
    assert (on_sunday.regions, on_sunday.semifinals_guessed) == (mispaired.regions, True)
    assert (in_april.source, in_april.regions, in_april.semifinals_guessed) == ("imported", real.regions, False)

    import_field(store, typed(), 2026)
    field = choose_field(store, forecast_on(day(30)))
    assert replace(field, notes=[]) == real
    assert "The imported field is set aside" in field.notes[0]
    assert "Removed the imported 2026 field" in run("--home", store.home, "import", "--remove-field").output
    assert choose_field(store, forecast_on(day(30))) == real
    assert "no imported field" in run("--home", store.home, "import", "--remove-field", code=1).output


def test_a_76_team_file_is_never_stored_as_2026s(typed, home, store):
    publish_into(home, made_up_dictionary())
    path = typed(field_text(made_up_field(76)))
    with pytest.raises(TipoffError, match="the 2026 tournament has only 68"):
        import_field(store, path, 2026)
    assert "Stored the 2027 field of 76 teams" in " ".join(import_field(store, path))
    assert stored_field(store, 2026) is None


def test_a_team_that_waits_for_an_opponent_is_read_from_espns_scoreboards(replay, scrape_espn, store, monkeypatch):
    march = March("mbb")
    monkeypatch.setenv("TIPOFF_TODAY", str(MARCH_SUNDAY))
    days = [MARCH_SUNDAY + datetime.timedelta(after) for after in range(2, 6)]
    games = march.files(MARCH_SUNDAY)[SCHEDULE]
    for listed in days:
        replay.scoreboards[f"{listed:%Y%m%d}", "50"] = scoreboard(games[games["game_date"].eq(listed)])
    scrape_espn(*days)
    field = choose_field(store, Forecast(made_up_dictionary("mbb", 88, MARCH_SUNDAY)))
    assert {entrant.team_id: entrant.seed for entrant in field.entrants if not entrant.guessed} == march.seeds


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


def test_an_imported_field_counts_from_selection_sunday_however_late_the_source_is(scraped, typed, monkeypatch):
    store = scraped(day(-20))
    import_field(store, typed(), 2026)
    for today, source in ((day(-1), "projected"), (day(1), "imported")):
        monkeypatch.setenv("TIPOFF_TODAY", str(today))
        assert choose_field(store, forecast_on(day(-20)), replay=False).source == source
    assert choose_field(store, forecast_on(day(-20))).source == "projected"


@pytest.mark.parametrize(("missing", "unknowable"), [([0, 5, 20], 0), ([0, 1, 40], 0), ([3, 33, 50], 2)])
def test_results_that_the_source_lacks_are_read_from_who_played_on(scraped, missing, unknowable):
    """In the last case one team's win and its loss are both missing, so nothing shows that it went on."""
    store = scraped(day(30))
    whole, games = choose_field(store, forecast_on(day(30))), store.read(GAMES)
    lacking = games.index.isin(games.index[games["tournament"]][missing])
    store.write(2026, [(GAMES, games.assign(played=games["played"] & ~lacking))])
    mended = choose_field(store, forecast_on(day(30)))
    pairs = [{(outcome.winner_id, outcome.loser_id) for outcome in field.results} for field in (whole, mended)]
    assert pairs[1] <= pairs[0] and len(pairs[0] - pairs[1]) == unknowable
    assert ("not counted" in " ".join(mended.notes)) == bool(unknowable)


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
    assert not any(entrant.guessed for entrant in on_sunday.entrants)
    assert (len(on_sunday.teams), on_sunday.field.semifinals_guessed, on_sunday.results) == (68, True, {})
    from_schedule = {season: tree(season, 30) for season in (2024, 2025)}
    run("import", shared_data / "kaggle", "--league", "wbb")
    assert stored_field(store, 2026).regions == ["Fort Worth 1", "Sacramento 4", "Fort Worth 3", "Sacramento 2"]
    for season, derived in from_schedule.items():
        imported = tree(season, 30)
        assert (derived.field.source, imported.field.source, len(derived.results)) == ("schedule", "imported", 67)
        assert prefix(derived) == prefix(imported)
