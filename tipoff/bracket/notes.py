"""What about a field is still a guess, in words."""

from tipoff.bracket.tree import Tree
from tipoff.leagues import selection_sunday


def field_notes(tree: Tree) -> list[str]:
    """What a reader must know before taking this for the real bracket."""
    field, forecast = tree.field, tree.forecast
    if field.source == "projected":
        day = selection_sunday(forecast.season)
        real = f"is announced on {day:%B} {day.day}" if forecast.as_of < day else "is not in Tipoff's data yet"
        return [
            f"This field is a projection: the real one {real}. It takes each conference's best team and the best of "
            "the rest, seeded by strength and record, and it changes as games are played."
        ]
    notes = []
    guesses = [(entrant, team) for entrant, team in zip(tree.entrants, tree.teams, strict=True) if entrant.guessed]
    if guesses:
        listed = ", ".join(f"{team.name} (seed {entrant.seed}, {entrant.region})" for entrant, team in guesses)
        notes.append(f"The schedule does not yet settle every slot. Tipoff's guesses stand in: {listed}.")
    if field.regions_guessed:
        notes.append(
            "The schedule does not yet say which games share a region, so beyond the games it lists, who could meet "
            "whom is Tipoff's guess."
        )
    elif field.semifinals_guessed:
        notes.append("The schedule does not yet say which regions meet in the semifinals. The pairing is a guess.")
    return notes
