"""What each pool route costs with its largest allowed inputs: the CPU of the server itself, and of the job's process.

python -m benchmarks.pool_limits
"""

import io
import os
import random
import string
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from tipoff import load
from tipoff.app.factory import MAX_BODY_BYTES, create_app
from tipoff.bracket.link import encode
from tipoff.bracket.odds import simulate
from tipoff.bracket.picks import Picks
from tipoff.bracket.pool.entries import MOST_BRACKETS
from tipoff.bracket.pool.pool_code import MOST_ENTRIES
from tipoff.bracket.pool.request import StandingsRequest
from tipoff.bracket.pool.roll import call_roll
from tipoff.bracket.tree import Tree, build_tree
from tipoff.cli.tables import table
from tipoff.forecast.forecast import MOST_MARKED

ROOM = MAX_BODY_BYTES - 1000
STANDINGS = "/mbb/pool/standings"


def largest(tree: Tree) -> dict[str, tuple[str, dict[str, Any]]]:
    chance = random.Random(0)

    def word(letters: int = 12) -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=letters))

    def upload(text: str, **form: object) -> dict[str, Any]:
        return {"method": "POST", "data": {"file": (io.BytesIO(text[:ROOM].encode()), "file.csv"), **form}}

    winners, _ = simulate(tree, MOST_BRACKETS, np.random.default_rng(0), tree.chances * 0 + 0.5)
    codes = [encode(tree, Picks(tuple(slots))) for slots in tree.slot[winners].tolist()]
    lines = [f"{word()} ?picks={code}" for code in codes]
    link = call_roll(tree, StandingsRequest(entries="\n".join(lines[:MOST_ENTRIES])), "").url
    out = [str(player.id) for team in tree.teams for player in team.rotation[:2]][:MOST_MARKED]
    rules = {"scoring": "espn,seed", "payouts": " ".join(map(str, range(200, 0, -1))), "without": out}
    unknown = {"size": 9, "without": [word(35) for _ in out], "playing": [word(35) for _ in out]}
    rounds = "name,R64,R32,S16,E8,F4,NCG\n"
    known = ",".join([";".join(team.name for team in tree.teams)] * 6)
    return {
        "25 entries in 100,000, 200 prizes": ("/mbb/pool", {"query_string": rules | {"size": 100_000, "entries": 25}}),
        "200 unknown players": ("/mbb/pool", {"query_string": unknown}),
        "A picks file of unknown teams": (
            "/mbb/pool",
            upload(rounds + "".join(f"{word(150)},1,1,1,1,1,1\n" for _ in range(1000)), size=9),
        ),
        "One bracket in 100,000, 200 prizes": (
            "/mbb/pool/chance",
            {"query_string": rules | {"size": 100_000, "picks": codes[0]}},
        ),
        "A link of 200 entries": (str(link), {}),
        "5,000 entries, 200 prizes": (STANDINGS, upload("\n".join(lines), **rules)),
        "The same in the API": (
            f"/api/v1{STANDINGS}",
            {"method": "POST", "json": rules | {"entries": "\n".join(lines)}},
        ),
        "2 MB of unknown teams": (
            STANDINGS,
            upload(rounds + "".join(f"a,{word()},,,,,\n" for _ in range(1999)) + " " * ROOM),
        ),
        "2 MB of clashing picks": (STANDINGS, upload(rounds + f"a,{known}\n" * (ROOM // len(known) - 2))),
        "2 MB of pasted near-addresses": (
            STANDINGS,
            {"method": "POST", "content_type": "multipart/form-data", "data": {"entries": "a@" * (ROOM // 2)}},
        ),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        client, rows = create_app(Path(home)).test_client(), []
        client.get("/mbb/pool?size=2")
        client.get(STANDINGS)
        for case, (path, request) in largest(build_tree(load("mbb", home))).items():
            before = os.times()
            status = client.open(path, **request).status_code
            user, system, child_user, child_system, _ = np.subtract(os.times(), before)
            rows.append([case, str(status), f"{1000 * (user + system):.0f}", f"{child_user + child_system:.1f}"])
    print(table(["Request", "Status", "Server, CPU ms", "Job, CPU seconds"], rows))


if __name__ == "__main__":
    main()
