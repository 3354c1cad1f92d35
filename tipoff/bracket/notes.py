"""What about a field is still a guess, in words."""

from tipoff.bracket.semifinals import pairing_words
from tipoff.bracket.tree import Tree
from tipoff.leagues import selection_sunday


def field_notes(tree: Tree) -> list[str]:
    """What a reader must know before taking this for the real bracket, with Tipoff's odds."""
    source = tree.forecast.dictionary.chances_from
    return guess_notes(tree) + ([f"The win chances come from {source}."] if source else [])


def guess_notes(tree: Tree) -> list[str]:
    """Of the field alone: enough for a page, whose frame already says whose the chances are."""
    field, forecast = tree.field, tree.forecast
    notes = list(field.notes)
    if field.source == "projected":
        day = selection_sunday(forecast.season)
        real = f"is announced on {day:%B} {day.day}" if forecast.as_of < day else "is not in Tipoff's data yet"
        notes.append(
            f"This field is a projection: the real one {real}. It changes as games are played, and a bracket made "
            "now keeps every pick that a later field allows. Its odds take this field as given, unlike the season "
            "outlook's."
        )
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
        silent = "The schedule does not yet" if field.source == "schedule" else "The field's file does not"
        assumed = pairing_words(field.regions)
        notes.append(f"{silent} say which regions meet in the semifinals. The pairing is a guess: {assumed}.")
    return notes
