"""A season run as the README says, with one `update` a day and no imported field. No link may lose a point."""

import datetime

import pytest

from tests.made_up_march import FINAL_DAY, SEASON, SUNDAY, March
from tests.made_up_releases import write_season
from tipoff.app import published
from tipoff.app.factory import create_app

FIRST_DAY = datetime.date(SEASON, 1, 25)
POINTS = [10, 20, 40, 80, 160, 320]
SEMIFINALS_LISTED = SUNDAY + datetime.timedelta(13)


def picks_in(reply):
    """Team -> the rounds that it is picked to win."""
    picks = {}
    for game in reply["games"]:
        if game["round"] and game["pick"]:
            picks.setdefault(game["pick"], set()).add(game["round"])
    return picks


def counted(march, picks, today):
    """The points by the manual's rules, from the made-up tournament alone. A pick covers its team's slot. Of picked
    teams that could only get through the same game, the one picked to go further has it, then the better seed."""
    slot_of = {team: slot for slot, teams in enumerate(march.slots) for team in teams}
    points = 0
    for game in (game for game in march.games if game.round and game.day <= today):
        branch = slot_of[game.winner] >> game.round
        rivals = [t for t, won in picks.items() if game.round in won and slot_of.get(t, -1) >> game.round == branch]
        picked = min(rivals, key=lambda team: (-max(picks[team]), march.seeds[team], team), default=None)
        points += POINTS[game.round - 1] * (slot_of.get(picked) == slot_of[game.winner])
    return points


def check_field(march, reply, today):
    assert (reply["source"] == "projected") == (today < SUNDAY)
    assert len(reply["teams"]) == 76
    if today < SUNDAY:
        return
    assert {team["id"]: team["seed"] for team in reply["teams"] if not team["guessed"]} == march.seeds
    regions = [{team["id"] for team in reply["teams"] if team["region"] == name} for name in reply["regions"]]
    real = [{team for teams in march.slots[top : top + 16] for team in teams} for top in range(0, 64, 16)]
    assert sorted(map(sorted, regions)) == sorted(map(sorted, real))
    assert reply["semifinals_guessed"] == any("is a guess" in note for note in reply["notes"])
    assert reply["semifinals_guessed"] or regions[0] | regions[1] in (real[0] | real[1], real[2] | real[3])
    assert reply["semifinals_guessed"] == (today <= SEMIFINALS_LISTED)


@pytest.mark.parametrize("league", ["mbb", "wbb"])
def test_every_link_opens_on_every_later_day_with_the_points_that_it_has_earned(league, run, home, mirror, monkeypatch):
    monkeypatch.setattr(published, "CHECK_SECONDS", 0)
    march, client, links, last = March(league), create_app(home).test_client(), {}, None

    def get(query):
        reply = client.get(f"/api/v1/{league}/bracket?{query}")
        assert reply.status_code == 200, reply.text
        return reply.json

    for today in (FIRST_DAY + datetime.timedelta(days) for days in range((FINAL_DAY - FIRST_DAY).days + 1)):
        monkeypatch.setenv("TIPOFF_TODAY", str(today))
        write_season(mirror, league, SEASON, march.files(today))
        run("update", "--league", league, "--mirror", mirror, "--seasons", SEASON)
        fresh = get(f"fill=random&draw={today.toordinal()}")
        check_field(march, fresh, today)
        if fresh["as_of"] != last and (today >= SUNDAY or today.weekday() == 0):
            links[fresh["picks"]] = (today, picks_in(fresh))
        last = fresh["as_of"]

        for code, (made, picks) in links.items():
            assert len(code) < 110
            reply = get(f"picks={code}")
            assert reply["score"]["points"] == counted(march, picks, today), (made, today)
            reopened = [round_ for team in reply["reopened"] for round_ in team["rounds"] if round_]
            if made >= SUNDAY:  # only the pairing was a guess, and the link keeps its own until the real one is known
                assert set(reopened) <= ({5} if today > SEMIFINALS_LISTED else set())
                assert reply["score"]["picked"] + len(reopened) == sum(map(len, picks.values()))

    earned = [counted(march, picks, FINAL_DAY) for made, picks in links.values() if made <= SUNDAY]
    assert len(earned) > 5
    assert min(earned) > 0
    assert "National champion" in client.get(f"/{league}/bracket?picks={next(iter(links))}").text
