"""The short names of ESPN's conference ids."""

SHARED = {
    1: "America East",
    2: "ACC",
    3: "Atlantic 10",
    4: "Big East",
    5: "Big Sky",
    6: "Big South",
    7: "Big Ten",
    8: "Big 12",
    9: "Big West",
    10: "CAA",
    11: "C-USA",
    12: "Ivy",
    13: "MAAC",
    14: "MAC",
    16: "MEAC",
    18: "MVC",
    19: "NEC",
    20: "OVC",
    21: "Pac-12",
    22: "Patriot",
    23: "SEC",
    24: "SoCon",
    25: "Southland",
    26: "SWAC",
    27: "Sun Belt",
    29: "WCC",
    30: "WAC",
    43: "Independent",
    44: "Mountain West",
    45: "Horizon",
    46: "ASUN",
    47: "Summit",
    62: "American",
    # Schedules rebuilt from other sources number the conferences that have since closed from 931.
    931: "Great West",
    932: "Independent",
    933: "Pac-10",
    934: "Pac-12",
}
CONFERENCES = {"mbb": SHARED | {49: "Summit"}, "wbb": SHARED}


def conference_name(league_code: str, conference_id: int | None) -> str:
    """The name, or "" when the id is missing or unknown."""
    return CONFERENCES.get(league_code, {}).get(conference_id, "")  # type: ignore[arg-type]
