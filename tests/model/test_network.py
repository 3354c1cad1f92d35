import subprocess
import sys

import numpy as np
import pytest

from tipoff.model import features, network
from tipoff.model.columns import matrix
from tipoff.model.history import History
from tipoff.model.pairings import Pairings
from tipoff.model.settings import MEN, with_changes
from tipoff.model.walk_forward import walk_forward
from tipoff.model.weights import bundled_network, seen_note


@pytest.fixture
def games(store):
    return next(History(store).played(2025))


@pytest.fixture
def light(monkeypatch):
    monkeypatch.setenv("TIPOFF_LIGHT", "1")


@pytest.fixture
def with_keras(monkeypatch):
    monkeypatch.delenv("TIPOFF_LIGHT", raising=False)


def test_numpy_and_keras_give_the_same_forward_pass_through_the_published_shape(games):
    bundled, margin = bundled_network("mbb"), features.rating_margin(games)
    views = network.both_views(games, margin, bundled.scaler)
    keras = network.build(views[0].shape[1])
    layers = next(layer for layer in keras.layers if hasattr(layer, "layers")).layers
    shape = [(layer.units, layer.activation.__name__) for layer in layers]
    assert shape == [(200, "softsign"), (75, "softsign"), (10, "relu"), (2, "linear")]
    keras.set_weights([ours.reshape(its.shape) for ours, its in zip(bundled.arrays, keras.get_weights(), strict=True)])
    shift, log_scale = bundled.corrections(games, margin)
    assert min(shift.std(), log_scale.std()) > 0.005
    assert np.column_stack([shift / network.POINTS, log_scale]) == pytest.approx(np.asarray(keras(views)), abs=1e-5)


def test_with_keras_the_network_is_retrained_and_swapping_the_teams_mirrors_it(store, games, with_keras):
    model = History(store, with_changes(MEN, {"epochs": 30, "learning_rate": 0.003})).model(2026)
    margin, sd = model.neutral(games)
    assert model.network.through == 2025 and np.std(margin - model.stack_margin(games)) > 0.5
    swapped_margin, swapped_sd = model.neutral(Pairings(games.b, games.a, games.game))
    assert swapped_margin == pytest.approx(-margin, abs=1e-4)
    assert swapped_sd == pytest.approx(sd, abs=1e-4)


@pytest.mark.parametrize("league", ["mbb", "wbb", "nba"])
def test_the_bundled_weights_take_the_inputs_that_the_model_makes(games, league):
    inputs, bundled = features.network_inputs(games.a), bundled_network(league)
    assert bundled.inputs == list(inputs)
    assert len(bundled.scaler.mean) == matrix(inputs).shape[1]


def test_without_the_training_libraries_a_forecast_is_published_with_the_bundled_network(store, with_keras):
    absent = "import sys; sys.modules.update(dict.fromkeys(['keras', 'tensorflow', 'sklearn', 'optuna']))"
    subprocess.run([sys.executable, "-c", f"{absent}; from tipoff.cli import main; main(['publish'])"], check=True)
    assert (store.home / "forecasts" / "mbb.json.gz").exists()


def test_the_bundled_network_corrects_the_stack_that_is_fitted_on_the_users_data(store, light):
    default, stack = (walk_forward(store, [2025], name) for name in ("default", "stack"))
    assert 0.005 < (default["margin"] - stack["margin"]).abs().mean() < 1


def test_only_seasons_that_the_bundled_network_has_seen_get_a_note(light, monkeypatch):
    last = bundled_network("mbb").through
    assert f"so {last - 1}-{last} may" in seen_note("mbb", range(last - 1, last + 2))
    assert seen_note("mbb", [last + 1]) is None
    monkeypatch.delenv("TIPOFF_LIGHT")
    assert seen_note("mbb", [last]) is None
