"""The network's weights that come with Tipoff, which stand in for training where Keras is not installed."""

from collections.abc import Iterable
from functools import cache

from msgspec import Struct

from tipoff.data.report import spans
from tipoff.forecast.files import bundled_path, read_published, write_published
from tipoff.forecast.format import FORMAT
from tipoff.model.network import Network
from tipoff.model.training import can_train


class BundledNetwork(Struct):
    format: int
    network: Network


@cache
def bundled_network(league: str) -> Network:
    return read_published(bundled_path(f"{league}-network"), BundledNetwork).network


def bundle_network(league: str, network: Network) -> None:
    write_published(bundled_path(f"{league}-network"), BundledNetwork(FORMAT, network))


def seen_note(league: str, seasons: Iterable[int]) -> str | None:
    """What to tell whoever measures the default model on seasons that its network may have learned from."""
    if can_train() or not (seen := [season for season in seasons if season <= bundled_network(league).through]):
        return None
    return (
        f"The bundled network learned from seasons up to {bundled_network(league).through}, so {spans(seen)} may look "
        'a little better than it should. For a clean test use --model stack, or pip install ".[train]".'
    )
