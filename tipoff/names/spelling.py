"""The rules that make two spellings of one name equal."""

import re
import unicodedata
from collections.abc import Sequence

MAX_NAME_LENGTH = 200
SILENT = re.compile("['’‘`´ʻ\u0300-\u036f]")  # apostrophes and accents
WORD = re.compile(r"[^\W_]+")
ID = re.compile(r"\s*([0-9]{1,18})(?:\.0+)?\s*")  # pandas and spreadsheets write 150 as 150.0
# What lists and brackets print around a name: "No. 1 Duke", "(12) Yale", "Duke (29-2, 17-1 ACC)", "Duke women's".
BEFORE_NAME = re.compile(r"^(?:no\.?\s*|#\s*)?[(\[]?\d{1,3}(?:[ab]|[- ]seed(?:ed)?)?(?:[)\].:]\s*|\s+(?:- )?)", re.I)
AFTER_NAME = re.compile(
    r"(?:\s*[(\[](?:no\.?\s*|#)?\d[^()\[\]]*[)\]]|,?\s+\d{1,2}[-–]\d{1,2}|\s*\*|\s+\([mw]\)"
    r"|\s+(?:(?:wo)?men(?:['’]?s)?|[mw]bb|basketball|hoops))$",
    re.I,
)

FILLER = frozenset(["the", "of", "at", "and", "university"])
SHORT_FORMS = {
    "st": "saint state", "mount": "mt", "fort": "ft", "college": "col coll", "international": "intl int",
    "christian": "chr chrstn", "valley": "val", "baptist": "bap",
    "loyola": "loy", "atlantic": "atl", "tech": "technological",
    "north": "n no northern", "south": "s so sou southern", "east": "e eastern", "west": "w western",
    "central": "c cent", "middle": "mid", "southeast": "se southeastern", "northwestern": "nw", "southwest": "sw",
    "alabama": "al ala", "arizona": "az ariz", "arkansas": "ar ark", "california": "ca cal calif uc",
    "californiast": "cs csu", "carolina": "car caro", "colorado": "co colo", "connecticut": "ct conn",
    "delaware": "del", "florida": "fl fla", "georgia": "ga", "illinois": "il ill", "indiana": "ind",
    "kansas": "ks kan", "kentucky": "ky", "louisiana": "la", "maryland": "md", "massachusetts": "mass umass",
    "michigan": "mi mich", "minnesota": "mn minn", "mississippi": "ms miss", "missouri": "mo", "montana": "mont",
    "nebraska": "neb", "newjersey": "nj", "newmexico": "nm", "newyork": "ny", "northcarolina": "nc unc",
    "ohio": "oh", "oklahoma": "ok okla", "oregon": "ore", "pennsylvania": "pa penn", "southcarolina": "sc",
    "tennessee": "tn tenn", "texas": "tx tex", "virginia": "va", "washington": "wash", "wisconsin": "wi wis wisc uw",
}  # fmt: skip
STANDARD = {short: word for word, shorts in SHORT_FORMS.items() for short in shorts.split()}


def words_of(name: str) -> list[str]:
    """Lower-case words without accents or punctuation."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", SILENT.sub("", name))
    # "N.C." is one word, but "St.John's" is two.
    if "." in name:
        name = re.sub(r"(?<=\b\w)\.(?=\w\b)", "", name)
    return WORD.findall(SILENT.sub("", name).casefold())


def bare_name(text: str) -> str:
    """A team's name without the seed, rank, record or sport around it."""
    name = BEFORE_NAME.sub("", text.strip())
    while (shorter := AFTER_NAME.sub("", name)) != name:
        name = shorter
    return name


def school_words(name: str) -> list[str]:
    if (words := words_of(name)) == ["the", "u"]:  # Miami, which "U" and "University" are not
        return ["theu"]
    words = ["university" if word in ("u", "univ") else word for word in words]
    return words[1:] if words[:1] == ["the"] else words


def key_of(words: Sequence[str]) -> str:
    """What all the regular spellings of a school share. A lone word stays as it is: "South" is not Southern."""
    kept = [word for word in words if word not in FILLER]
    if words and words[-1] == "at":  # A&T without its ampersand
        kept.append("at")
    return "".join([STANDARD.get(word, word) for word in kept] if len(kept) > 1 else kept)


def id_in(text: str | int) -> int | None:
    found = ID.fullmatch(str(text))
    return int(found[1]) if found else None


def one_of(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
