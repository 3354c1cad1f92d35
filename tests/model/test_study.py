from tipoff.model.study import default_storage, run_study


def objective(trial):
    return (trial.suggest_float("x", 0, 1) - 0.3) ** 2 + trial.suggest_int("n", 1, 4)


def test_a_worker_that_joins_mid_trial_and_a_resumed_run_each_try_new_settings(tmp_path):
    storage, start = default_storage(tmp_path), {"x": 0.5, "n": 2}

    def joined(trial):
        run_study("shared", objective, 6, storage, start)
        return objective(trial)

    run_study("shared", joined, 1, storage, start)
    trials = run_study("shared", objective, 7, storage, start).trials
    assert trials[0].params == start
    assert len({trial.params["x"] for trial in trials}) == len(trials) == 14
