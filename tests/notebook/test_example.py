from pathlib import Path

import nbformat
import pandas as pd
from nbclient import NotebookClient

PROJECT = Path(__file__).parents[2]


def test_the_example_notebook_goes_from_features_to_a_pool_entry(run, shared_data, tmp_path, monkeypatch):
    run("scrape", "--league", "wbb", "--mirror", shared_data / "releases", "--seasons", "2021-2026")
    monkeypatch.setenv("KAGGLE_FOLDER", str(shared_data / "kaggle"))
    monkeypatch.setenv("PYTHONPATH", str(PROJECT))
    notebook = nbformat.read(PROJECT / "examples" / "your_own_model.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert "image/svg+xml" in notebook.cells[-1].outputs[-1].data
    rows = pd.read_csv(tmp_path / "submission.csv")
    assert len(rows) == 132_133
    run("kaggle", "check", shared_data / "kaggle", tmp_path / "submission.csv")
