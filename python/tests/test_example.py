from pathlib import Path

import nbclient
import nbformat


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(Path(__file__).parent.parent / "example.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) == 4
    assert any("<iframe" in data.get("text/html", "") for data in shown)
