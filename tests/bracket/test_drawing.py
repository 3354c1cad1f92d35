from xml.etree import ElementTree

from msgspec.structs import replace

from tests.made_up_fields import made_up_forecast
from tipoff.bracket.drawing import PICKED, bracket_svg
from tipoff.bracket.fill import fill_favorites
from tipoff.bracket.picks import no_picks
from tipoff.bracket.tree import build_tree
from tipoff.forecast.forecast import Forecast


def test_a_drawn_bracket_shades_every_pick_and_keeps_names_and_notes_as_text():
    dictionary = made_up_forecast(76, semifinals_guessed=True).dictionary
    hostile = replace(dictionary.teams[0], name="<A&M>", short_name="<A&M>")
    tree = build_tree(Forecast(replace(dictionary, teams=[hostile, *dictionary.teams[1:]])))
    picture = ElementTree.fromstring(bracket_svg(tree, fill_favorites(tree, no_picks(tree))))
    texts = [text.text or "" for text in picture.findall("{*}text")]
    rows = [row for row in picture.findall("{*}rect") if row.get("x")]
    assert (texts.count("1 <A&M>"), sum(row.get("fill") == PICKED for row in rows)) == (6, 63)
    assert len({(row.get("x"), row.get("y")) for row in rows}) == 126
    assert any("The pairing is a guess" in text for text in texts)
