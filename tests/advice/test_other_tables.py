"""The grid that sets the best partition for each table against every table."""

from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

import hazari_ai as hz
from tests.support.examples import BASELINES, HAND, TEN_CARDS

# Its best partition against players who leave junk in the big group is poor against others.
SENSITIVE = "KH QS JS JH TS TC 8H 7H 7D 7C 6D 4D 2D"


@pytest.fixture(scope="module")
def advice():
    tables = ["greedy", "balanced", "equilibrium"]
    return hz.best_partition(SENSITIVE, against="equilibrium", tables=tables, samples=256)


def test_tables_are_compared_only_on_request(hazari):
    assert hz.best_partition(SENSITIVE, samples=64).tables is None
    assert "tables" not in hazari("best", SENSITIVE, "--samples", 64, "--json").json


def test_each_table_gets_the_advice_that_it_would_get_alone(advice):
    assert list(advice.tables.best) == ["equilibrium", "greedy", "balanced"]
    assert (
        advice.partitions
        == hz.best_partition(SENSITIVE, against="equilibrium", samples=256).partitions
    )
    frame = advice.tables.to_frame().set_index(["best_for", "against"])
    alone = hz.score_partition(advice.best, against="greedy", samples=256)
    assert len(frame) == 9 and advice.tables.best["greedy"] == alone.best != advice.best
    cell, given = frame.loc["equilibrium", "greedy"], alone.partitions[0]
    assert (cell.points, cell.behind) == (given.points, given.behind)


def test_every_view_shows_the_same_grid(advice):
    greedy = advice.tables.rows[1].partitions[0]
    loss = f"{greedy.behind:.1f} ± "
    ax = advice.tables.plot(Figure().add_subplot())
    assert loss in str(advice) and loss in advice._repr_html_()
    at = {each.get_position(): each.get_text() for each in ax.texts}
    assert at[1.5, 0.5].startswith(loss) and at[0.5, 0.5] == "best"


@pytest.mark.slow
def test_the_command_compares_the_usual_tables_after_the_named_one(hazari, tmp_path):
    path = tmp_path / "tables.svg"
    flags = ("--rules", "traditional", "--against", "peaks,greedy,greedy", "--samples", 64)
    tables = hazari("best", HAND, *flags, "--tables", "--plot", path, "--json").json["tables"]
    usual = ["equilibrium", "mixed", "greedy", "percentile", "balanced", "rule-of-thumb"]
    assert list(tables) == ["peaks,greedy,greedy", *usual]
    assert all(each["partitions"][each["best"]]["behind"] == 0 for each in tables.values())
    assert ElementTree.parse(path) and "rule-of-thumb" in path.read_text(encoding="utf-8")


def test_tables_keep_the_seat_the_totals_and_the_partnership():
    rules = hz.Rules.parse("ten-card", partnership=True)
    options = BASELINES | {"rules": rules, "seat": 2, "totals": "900,800", "samples": 64}
    tables = hz.best_partition(TEN_CARDS, tables=["balanced"], **options).tables
    alone = hz.best_partition(TEN_CARDS, **options | {"against": "balanced"}).partitions[0]
    assert tables.rows[1].scored_best.match_chance == alone.match_chance
    assert "in the chance to win the match" in str(tables)


@pytest.mark.parametrize("tables", ["greedy", [], 3, ["greedy"] * 21, ["gredy"]])
def test_bad_tables_are_refused(tables):
    with pytest.raises(hz.HazariError, match=r"tables is True or a list|did you mean 'greedy'"):
        hz.best_partition(HAND, tables=tables)
