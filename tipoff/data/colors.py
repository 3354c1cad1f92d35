"""Team colors, for sources that give none."""

GRAY = "6b7280"
NBA = {
    1: "c8102e", 2: "007a33", 3: "0c2340", 4: "ce1141", 5: "860038", 6: "00538c", 7: "0e2240", 8: "1d42ba",
    9: "1d428a", 10: "ce1141", 11: "fdbb30", 12: "12173f", 13: "552583", 14: "98002e", 15: "00471b", 16: "236192",
    17: "000000", 18: "f58426", 19: "0077c0", 20: "006bb6", 21: "e56020", 22: "e03a3e", 23: "5a2d81", 24: "000000",
    25: "007ac1", 26: "4e008e", 27: "002b5c", 28: "ce1141", 29: "5d76a9", 30: "00788c",
}  # fmt: skip


def usual_color(league: str, team_id: int) -> str:
    return NBA.get(team_id, GRAY) if league == "nba" else GRAY
