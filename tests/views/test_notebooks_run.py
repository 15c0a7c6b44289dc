"""The notebooks run, and their saved outputs are fit to publish."""

import json
import re

import nbformat
import pytest
from nbclient import NotebookClient

import hazari_ai as hz
from notebooks.refresh import METADATA, NOTEBOOKS, executed
from tests.support.lab import private_jupyter

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def kinds_of_output(notebook):
    return [
        [sorted(output.get("data", [output.output_type])) for output in cell.outputs]
        for cell in code_cells(notebook)
    ]


@pytest.fixture(autouse=True)
def own_jupyter_folders(tmp_path, monkeypatch):
    for name, folder in private_jupyter(tmp_path).items():
        monkeypatch.setenv(name, folder)


@pytest.mark.slow
@each_notebook
def test_it_runs_and_shows_the_kinds_of_thing_that_were_saved(path):
    assert kinds_of_output(executed(path)) == kinds_of_output(nbformat.read(path, as_version=4))


@each_notebook
def test_it_was_saved_by_the_refresh_script(path):
    notebook = nbformat.read(path, as_version=4)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    assert notebook.metadata == METADATA
    assert not re.search(r"site-packages|[\s\"'](/home|/tmp|/Users)/", json.dumps(notebook))


@each_notebook
def test_it_uses_only_public_names_and_links_that_lead_somewhere(path):
    notebook = nbformat.read(path, as_version=4)
    code = "\n".join(cell.source for cell in code_cells(notebook))
    assert set(re.findall(r"\bhz\.(\w+)", code)) <= set(hz.__all__)
    assert not re.search(r"\._[a-z]", code)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^)#]+)", prose)
    assert links and [link for link in links if not (path.parent / link).exists()] == []


def run_edited(path, folder, edit):
    notebook = nbformat.read(path, as_version=4)
    edit(notebook)
    nbformat.write(notebook, folder / path.name)
    return executed(folder / path.name)


@pytest.mark.slow
def test_the_profile_notebook_follows_a_users_own_names_and_rules(tmp_path):
    rules, names = "traditional,ten-card", ["রিনা", "Bo", "Cy", "Di"]
    deals = hz.match(["greedy"] * 4, rules=rules, matches=1, rotate=False).record().deals[:3]
    typed = [
        f"{name}: {each}"
        for deal in deals
        for name, each in zip(names, deal.partitions, strict=True)
    ]

    def with_own_deals(notebook):
        cell, text = code_cells(notebook)[0], "\n".join([f"rules: {rules}", *typed])
        cell.source = re.sub(r'""".*"""', f'"""{text}"""', cell.source, flags=re.DOTALL)

    shown = json.dumps(run_edited(NOTEBOOKS[4], tmp_path, with_own_deals).cells[2:])
    assert rules in shown and "free-order" not in shown


@pytest.mark.slow
def test_the_explorers_cell_runs_first_after_a_restart(tmp_path):
    def only_the_last(notebook):
        notebook.cells = notebook.cells[-1:]

    assert run_edited(NOTEBOOKS[0], tmp_path, only_the_last).cells[0].outputs


@pytest.mark.slow
def test_a_notebook_shows_our_error_as_its_one_line():
    cell = nbformat.v4.new_code_cell("import hazari_ai as hz\nhz.best_partition('AS KS')")
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), allow_errors=True).execute()
    (error,) = cell.outputs
    assert error.traceback == [f"CardError: {error.evalue}"]
