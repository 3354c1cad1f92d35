"""A link names teams, so it opens on any field of its season."""

import random
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.made_up_fields import made_up_field, made_up_forecast
from tipoff import load
from tipoff.bracket.digits import DIGITS, Writer
from tipoff.bracket.fill import fill, fill_favorites
from tipoff.bracket.link import LinkError, OtherFieldError, code, decode, encode, read
from tipoff.bracket.named import Named, name, paired_tree, place, reopened_note
from tipoff.bracket.picks import OPEN, advance, no_picks, winners_by_round
from tipoff.bracket.report import BracketQuery, answer
from tipoff.bracket.scoring import Scoring
from tipoff.bracket.tree import build_tree, with_field
from tipoff.forecast.field import Entrant, Field

FORECAST = made_up_forecast(76)
TREE = build_tree(FORECAST)
FIRST_RELEASE = "1zi9IzlwEGVP6FpcGHI8ElKX8Xy"


def tree_of(**changes):
    return build_tree(with_field(FORECAST, replace(made_up_field(76), **changes)))


def swapped(*pairs):
    other = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    return tree_of(entrants=[replace(one, team_id=other.get(one.team_id, one.team_id)) for one in TREE.field.entrants])


def drawn(tree, seed):
    return fill(tree, no_picks(tree), "random", Scoring(), seed)


def wins(tree, picks):
    return {(team, round_) for round_, teams in enumerate(winners_by_round(tree, picks)) for team in teams if team}


def test_a_team_that_moves_takes_its_picks_along_and_one_that_drops_out_is_named():
    picks = advance(TREE, advance(TREE, no_picks(TREE), TREE.positions[1], 5), TREE.positions[2], 2)
    later = swapped((1, 7), (2, 80))
    placed = place(later, read(later, encode(TREE, picks)))
    assert wins(later, placed.picks) == {(1, round_) for round_ in range(6)}
    assert reopened_note(placed.reopened).endswith("3 picks had to be reopened: Birch Bay is not in the field.")


def test_where_two_picks_now_meet_the_one_picked_to_go_further_wins():
    picks = advance(TREE, advance(TREE, no_picks(TREE), TREE.positions[1], 3), TREE.positions[2], 5)
    later = swapped((2, TREE.teams[TREE.slot_teams[2][0]].id))  # into the top seed's second game
    placed = place(later, name(TREE, picks))
    assert wins(later, placed.picks) == {(1, 0)} | {(2, round_) for round_ in range(6)}
    assert [(one.id, one.rounds, one.reason) for one in placed.reopened] == [
        (1, [2, 3, 4], "gives way to Birch Bay in the second round")
    ]


@given(st.integers(0, 999), st.permutations(range(1, 81)))
def test_on_any_other_field_each_pick_is_kept_or_reported_and_only_a_rival_pick_displaces_one(seed, order):
    later = tree_of(entrants=[replace(one, team_id=order[one.team_id - 1]) for one in TREE.field.entrants])
    picks = drawn(TREE, seed)
    placed = place(later, read(later, encode(TREE, picks)))
    reported = {(one.id, round_ - 1) for one in placed.reopened for round_ in one.rounds if round_}
    wanted_slots = set()
    for team, round_ in wins(TREE, picks):
        if team not in later.positions:
            assert (team, round_) in reported
            continue
        slot = later.slot[later.positions[team]]
        wanted_slots.add((slot, round_))
        holder = placed.picks.slots[later.game_number(slot, round_)]
        assert holder != OPEN
        assert (holder != slot) == ((team, round_) in reported)
    made = {(slot, game.round) for game, slot in zip(later.games, placed.picks.slots, strict=True) if slot != OPEN}
    assert made <= wanted_slots


def test_a_link_keeps_its_own_semifinals_until_the_real_ones_are_known():
    guessed = tree_of(semifinals_guessed=True)
    picks = fill_favorites(guessed, no_picks(guessed))
    named = read(guessed, encode(guessed, picks))
    regions = ["East", "West", "South", "Midwest"]
    other_guess = paired_tree(tree_of(regions=regions, semifinals_guessed=True), [named])
    assert wins(other_guess, place(other_guess, named).picks) == wins(guessed, picks)
    real = paired_tree(tree_of(regions=["East", "Midwest", "South", "West"]), [named])
    assert real.field.regions[1] == "Midwest"
    finalists = winners_by_round(guessed, picks)[4]
    assert [(one.id, one.rounds) for one in place(real, named).reopened] == [(finalists[1], [5])]


@pytest.mark.parametrize("league", ["mbb", "wbb"])
def test_a_whole_link_with_real_ids_is_under_150_characters(league):
    forecast = load(league)
    for seed in range(10):
        ids = random.Random(seed).sample([team.id for team in forecast.teams], 76)
        entrants = [Entrant(one.region, one.seed, team) for one, team in zip(TREE.field.entrants, ids, strict=True)]
        tree = build_tree(
            with_field(forecast, Field(regions=TREE.field.regions, entrants=entrants, semifinals_guessed=True))
        )
        assert len(f"https://tipoff.example.org/{league}/bracket?picks={encode(tree, drawn(tree, seed))}") < 150


@given(st.dictionaries(st.integers(1, 2**62), st.integers(1, 127), max_size=16), st.none() | st.just((4, 2**40)))
def test_any_teams_and_rounds_survive_a_code(teams, semifinal):
    named = Named("mbb", 2027, teams, semifinal)
    assert read(TREE, code(named)) == named


def test_codes_that_have_been_shared_keep_their_meaning():
    assert read(TREE, "2eXOc4gd426el3zn13hmS") == Named("mbb", 2027, {1: 0b1111110, 150: 0b11, 2305: 0b1100}, (1, 2))
    assert read(TREE, "mbb2027-1_123456-150_01-2305_23").wins == {1: 0b1111110, 150: 0b11, 2305: 0b1100}


def test_a_link_of_the_first_release_opens_on_its_field_whatever_the_semifinals():
    picks = decode(TREE, f"https://example.org/mbb/bracket?scoring=cbs&picks={FIRST_RELEASE}#odds")
    assert winners_by_round(TREE, picks)[3:] == [[9, 2, 22, 4], [2, 4], [2]]
    for regions, lost in ((TREE.field.regions[::-1], set()), (["East", "Midwest", "South", "West"], {(4, 4)})):
        other = tree_of(regions=regions)
        assert wins(other, decode(other, FIRST_RELEASE)) == wins(TREE, picks) - lost
    with pytest.raises(OtherFieldError, match="another field"):
        decode(swapped((1, 80)), FIRST_RELEASE)


def test_a_link_for_another_season_or_league_says_which():
    link = encode(TREE, drawn(TREE, 0))
    with pytest.raises(OtherFieldError, match="the 2027 men's tournament, not the 2026 men's"):
        decode(build_tree(made_up_forecast(68)), link)
    with pytest.raises(OtherFieldError, match="not the 2027 women's"):
        decode(build_tree(made_up_forecast(76, "wbb")), link)


def test_a_link_copied_with_its_sentence_opens_and_a_damaged_one_never_shows_other_picks():
    picks = drawn(TREE, 0)
    link = encode(TREE, picks)
    assert decode(TREE, f" http://host/mbb/bracket?picks={link}). ") == picks
    cut = [link[:end] for end in range(len(link))]
    mistyped = [link[:at] + DIGITS[DIGITS.index(link[at]) - 1] + link[at + 1 :] for at in range(1, len(link))]
    for damaged in (*cut, *mistyped, link + "0", FIRST_RELEASE[:-1], FIRST_RELEASE[:7] + "Z" * 20, "http://["):
        with pytest.raises(LinkError, match="damaged"):
            decode(TREE, damaged)


def fuzzed_link(draw):
    """Noise behind a right checksum, a spelled link of any teams and rounds, or a real link with parts changed."""
    kind = draw.randrange(3)
    if kind == 0:
        writer = Writer()
        for number in (0, 25, draw.choice([0, 1, 2]), draw.randrange(70))[: draw.randrange(5)]:
            writer.count(number)
        for _ in range(draw.randrange(80)):
            writer.put(draw.randrange(draw.choice([3, 64])), 64)
        return "2" + writer.text()
    if kind == 1:
        rounds = ("".join(draw.choices("0123456", k=draw.randint(1, 7))) for _ in range(draw.randrange(140)))
        return "mbb2027" + "".join(f"-{draw.randrange(90)}_{won}" for won in rounds)
    parts = re.split("(.{5})", f"http://host/mbb/bracket?picks={FIRST_RELEASE}&scoring=cbs")
    for _ in range(draw.randrange(3)):
        parts[draw.randrange(len(parts))] = draw.choice(["", "%", "[", "\0", "\ud800", "٣", "&picks=", "Zz9Zz", "#"])
    return "".join(parts)


def test_any_text_gives_a_sound_bracket_or_a_refusal():
    draw, opened = random.Random(0), 0
    for _ in range(300):
        with suppress(LinkError):
            _, reply = answer(FORECAST, BracketQuery(picks=fuzzed_link(draw)))
            again = answer(FORECAST, BracketQuery(picks=reply.picks))[1]
            assert (again.rounds, again.reopened) == (reply.rounds, [])
            opened += 1
    assert 50 < opened < 250
