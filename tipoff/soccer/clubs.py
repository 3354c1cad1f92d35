"""Which spellings are one club. A club is `country/name`, in lower case without spaces or punctuation."""

import pandas as pd

from tipoff.errors import TipoffError
from tipoff.soccer.matches import CLUBS, GOALS, OPENING

MOST_IN_A_DAY = 200  # matches of one league, which are compared pair by pair

# football-data.co.uk's spelling, then Oddsportal's, for files that share no match to learn from.
KNOWN = {
    "england": """
        manunited=manchesterutd mancity=manchestercity nottmforest=nottingham sheffieldunited=sheffieldutd
        sheffieldweds=sheffieldwed bradford=bradfordcity bristolrvs=bristolrovers cambridge=cambridgeutd
        crawleytown=crawley fleetwoodtown=fleetwood miltonkeynesdons=mkdons newportcounty=newport nottscounty=nottsco
        oxford=oxfordutd peterboro=peterborough stockport=stockportcounty york=yorkcity halifax=fchalifax
        fylde=afcfylde solihull=solihullmoors doverathletic=dover braintreetown=braintree dagandred=dagred
    """,
    "france": "ajaccio=acajaccio ajacciogfco=gfcajaccio pau=paufc arles=arlesavignon evianthonongaillard=thononevian",
    "germany": """
        mgladbach=bmonchengladbach leverkusen=bayerleverkusen einfrankfurt=eintrachtfrankfurt hamburg=hamburgersv
        hertha=herthaberlin schalke04=schalke bielefeld=arminiabielefeld fortunadusseldorf=dusseldorf
        erzgebirgeaue=aue karlsruhe=karlsruhersc dresden=sgdynamodresden osnabruck=vflosnabruck
        cottbus=energiecottbus frankfurtfsv=fsvfrankfurt
    """,
    "italy": "milan=acmilan roma=asroma vicenza=lrvicenza virtusentella=entella",
}
KNOWN_SPELLINGS = {
    f"{country}/{spelling}": f"{country}/{club}"
    for country, pairs in KNOWN.items()
    for spelling, club in (pair.split("=") for pair in pairs.split())
}


def respelled(matches: pd.DataFrame, spellings: dict[str, str]) -> pd.DataFrame:
    return matches.assign(**{side: matches[side].map(spellings).fillna(matches[side]) for side in CLUBS})


def abbreviates(one: str, other: str) -> bool:
    """Whether the shorter club's letters all stand in order in the longer, as those of mancity do in manchestercity."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    return all(letter in letters for letter in short)


def learn_spellings(matches: pd.DataFrame) -> dict[str, str]:
    """Later spellings and the earlier ones that they stand for, from matches that `matches` holds twice.

    Two rows of one league and day are one match if they share a club and either the score or the odds, or if both
    names abbreviate the other row's and the scores do not differ. Clubs that have met each other are never one club.
    """
    day = ["country", "league", "date"]
    if (sizes := matches.groupby(day).size()).gt(MOST_IN_A_DAY).any():
        country, league, date = sizes.index[int(sizes.argmax())]
        raise TipoffError(f"{country} {league} has more than {MOST_IN_A_DAY} matches on {date:%Y-%m-%d}.")
    rows = matches[[*CLUBS, *GOALS, *OPENING]].assign(day=matches.groupby(day).ngroup(), row=range(len(matches)))
    rows = rows.assign(odds=rows.groupby(OPENING).ngroup(), score=rows.groupby(GOALS).ngroup())
    rows = rows[["day", "row", "odds", "score", *CLUBS]]
    met = set(zip(matches["home_club"].tolist(), matches["away_club"].tolist(), strict=True))
    spellings: dict[str, str] = {}

    pairs = rows.merge(rows, on="day", suffixes=("", "_again"))
    pairs = pairs[(pairs["row"] < pairs["row_again"]) & ~((pairs["score"] - pairs["score_again"]).abs() > 0)]
    agree = (pairs["score"] == pairs["score_again"]) | (pairs["odds"] == pairs["odds_again"])
    names = (pairs[column].tolist() for column in [*CLUBS, "home_club_again", "away_club_again"])
    for same_facts, home, away, home_again, away_again in zip(agree, *names, strict=True):
        differing = [(club, again) for club, again in ((home, home_again), (away, away_again)) if club != again]
        if any(pair in met or pair[::-1] in met for pair in differing):
            continue
        if (same_facts and len(differing) == 1) or all(abbreviates(*pair) for pair in differing):
            for club, again in differing:
                club, again = spellings.get(club, club), spellings.get(again, again)
                if club != again:
                    spellings = extended(spellings, {again: club})
    return spellings


def extended(spellings: dict[str, str], learned: dict[str, str]) -> dict[str, str]:
    """Both sets, with every spelling leading straight to its club."""
    return {spelling: learned.get(club, club) for spelling, club in spellings.items()} | learned
