"""A bracket as one self-contained SVG picture, for a notebook or a file."""

from collections.abc import Iterator
from html import escape
from textwrap import wrap

from tipoff.bracket.board import BoardGame, Contender, board
from tipoff.bracket.notes import field_notes
from tipoff.bracket.odds import reach_odds
from tipoff.bracket.picks import Picks, chances_given, winners_by_round
from tipoff.bracket.tree import Tree
from tipoff.formatting import percent

# In pixels. A game is a card of two rows, and the halves of the bracket face each other.
ROW, PITCH, CARD, COLUMN, MARGIN, HEAD, NOTE = 17, 42, 132, 144, 12, 52, 15
NOTE_LENGTH = 170  # characters
OVER_WIRES = 'stroke="#fff" stroke-width="8" paint-order="stroke"'
INK, MUTED, RULE, PICKED, RIGHT, WRONG = "#16181d", "#666b75", "#c9c5ba", "#dbe7f7", "#d7efdc", "#f9d9d6"


def bracket_svg(tree: Tree, picks: Picks) -> str:
    """Each game's teams with their chances or scores, and the picks shaded. The opening round shows as pairs."""
    games = board(tree, picks, reach_odds(tree, chances_given(tree, picks)))[-len(tree.games) :]
    width, height = 2 * MARGIN + (2 * tree.rounds - 4) * COLUMN + CARD, HEAD + (len(tree.slot_teams) // 4) * PITCH
    corners = [_corner(tree, game.number, width, height) for game in tree.games]
    parts = []
    for game, (x, y) in zip(tree.games, corners, strict=True):
        for feeder in game.feeders or ():
            from_x, from_y = corners[feeder]
            wire = f"M{from_x + CARD / 2} {from_y + ROW}H{x + CARD / 2}V{y + ROW}"
            parts.append(f'<path d="{wire}" fill="none" stroke="{RULE}"/>')
    for shown, (x, y) in zip(games, corners, strict=True):
        parts += _card(tree, shown, x, y)

    title = f"The {tree.forecast.season} {tree.forecast.league.short_name.lower()}'s bracket"
    if champion := winners_by_round(tree, picks)[-1][0]:
        title += f": {tree.forecast.team(champion).name}"
    parts.append(_text(width / 2, 30, title, 'text-anchor="middle" font-size="20" font-weight="700"'))
    notes = [line for note in field_notes(tree) for line in wrap(note, NOTE_LENGTH)]
    parts += [_text(MARGIN, height + NOTE * (1 + at), line, f'fill="{MUTED}"') for at, line in enumerate(notes)]
    height += NOTE * len(notes) + MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img" '
        f'style="max-width:100%" font-family="system-ui, sans-serif" font-size="11" fill="{INK}">'
        f'<title>{escape(title)}</title><rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>'
    )


def _corner(tree: Tree, number: int, width: int, height: int) -> tuple[float, float]:
    game, half = tree.games[number], len(tree.slot_teams) // 2
    if number == len(tree.games) - 1:
        return (width - CARD) / 2, (HEAD + height) / 2 - ROW
    column = min(game.round, tree.rounds - 3)  # a semifinal stands between its regions' finals
    x = MARGIN + column * COLUMN
    middle = (game.slots[0] + len(game.slots) / 2) % half
    return (x if game.slots[0] < half else width - CARD - x), HEAD + middle / 2 * PITCH - ROW


def _card(tree: Tree, game: BoardGame, x: float, y: float) -> Iterator[str]:
    if game.region and game.round == tree.rounds - 2:
        yield _text(x + 4, y - 6, game.region, f'font-size="14" font-weight="700" {OVER_WIRES}')
    for side, top in ((game.top, y), (game.bottom, y + ROW)):
        shade = {"right": RIGHT, "wrong": WRONG, None: PICKED}[game.verdict] if side.picked else "#fff"
        yield f'<rect x="{x}" y="{top}" width="{CARD}" height="{ROW}" fill="{shade}" stroke="{RULE}"/>'
        style = f'fill="{MUTED}" font-style="italic"' if side.state != "set" else 'font-weight="700"' * side.picked
        yield _text(x + 4, top + 12.5, _label(tree, side), style)
        figure = percent(side.chance) if game.winner is None else "" if side.score is None else str(side.score)
        yield _text(x + CARD - 3, top + 12.5, figure, f'text-anchor="end" font-size="9.5" fill="{MUTED}"')


def _label(tree: Tree, side: Contender) -> str:
    teams = [tree.forecast.team(team) for team in side.ids]
    name = "/".join(team.abbreviation for team in teams) if teams[1:] else teams[0].short_name
    return f"{tree.seeds[tree.positions[side.ids[0]]]} {name}"


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'
