"""Sweeps over whole rules and over several names, against single tables on the same cards."""

import pytest
from matplotlib.figure import Figure

import hazari_ai as hz

RULES = ["bust", "traditional", "traditional,ten-card"]
FULL = ["short,bust", "traditional", "traditional,ten-card"]
TERMS = {"rules": "short", "against": "peaks", "deals": 80}


@pytest.fixture(scope="module")
def grid():
    return hz.sweep("mine=greedy", {"rules": RULES, "noise": [0, 0.5]}, raw=True, **TERMS)


def test_each_cell_is_a_table_of_its_own(grid):
    points = grid.to_frame().pivot(index="rules", columns="noise", values="points_per_deal")
    assert [cell.rules for cell in grid.cells[::2]] == list(map(hz.Rules.parse, FULL))
    for name, rules in zip(RULES, FULL, strict=True):
        for noise in (0, 0.5):
            alone = hz.match([f"greedy@noise={noise}", *["peaks"] * 3], rules=rules, deals=80)
            assert points.loc[name, noise] == alone.to_frame().points_per_deal[0]


def test_raw_rows_say_which_cell_they_are_of(grid):
    own = grid.to_frame("deals").query("strategy != 'peaks'")
    means = own.groupby(["rules", "noise"], sort=False).score.mean()
    assert dict(means) == dict(grid.to_frame().set_index(["rules", "noise"]).points_per_deal)


def test_the_best_under_each_set_of_rules_is_measured_again(grid):
    frame, fresh = grid.to_frame(), grid.to_frame("fresh")
    best = frame.loc[frame.groupby("rules", sort=False).points_per_deal.idxmax()]
    assert list(fresh.variant) == list(best.variant)
    assert not set(fresh.points_per_deal) & set(best.points_per_deal)
    assert grid.best == dict(frame.loc[frame.points_per_deal.idxmax(), ["rules", "noise"]])


def test_only_cells_that_differ_in_one_name_are_compared(grid):
    gaps, points = (
        grid.to_frame("differences"),
        grid.to_frame().set_index("variant").points_per_deal,
    )
    assert len(gaps) == 3 + 2 * 3
    expected = points[gaps["first"]].to_numpy() - points[gaps["second"]].to_numpy()
    assert list(gaps.difference) == pytest.approx(list(expected))


def test_the_command_reads_brackets_and_repeated_flags(grid, hazari):
    vary = ["--vary", "rules=bust,traditional,(traditional,ten-card)", "--vary", "noise=0,0.5"]
    flags = [part for name, value in TERMS.items() for part in (f"--{name}", value)]
    assert hazari("sweep", "mine=greedy", *vary, *flags, "--json").json == grid.to_dict()


def test_a_setting_applies_after_the_rules_and_a_class_gets_every_option():
    class Two:
        def __init__(self, one, other):
            self.name = f"{one}{other}"

        def arrange(self, view, rng):
            return hz.arrange(view.hand, strategy="peaks", rules=view.rules)

    vary = {"cards": [10], "one": "a,b", "rules": [hz.Rules.parse("traditional")], "other": [1]}
    result = hz.sweep(Two, vary, against="peaks", deals=4, threads=1)
    assert {cell.rules.name for cell in result.cells} == {"traditional,ten-card"}
    assert result.record(4).players[0].startswith("b1") and list(result.to_frame().cards) == [
        10,
        10,
    ]


def test_plots_put_each_figure_at_its_value_under_the_entrants_name(grid):
    frame, fresh = grid.to_frame(), grid.to_frame("fresh")
    ax = grid.plot(Figure().add_subplot())
    assert ax.get_title("left").startswith("mine against peaks")
    above_mean = frame.points_per_deal - frame.groupby("rules").points_per_deal.transform("mean")
    assert list(ax.images[0].get_array().ravel()) == pytest.approx(list(above_mean))
    ax = grid.plot(Figure().add_subplot(), "sweep")
    lines = [each.lines[0] for each in ax.containers]
    drawn = [tuple(point) for line in lines for point in line.get_xydata()]
    rows = [*frame.itertuples(), *fresh.itertuples()]
    assert drawn == [(row.noise, row.points_per_deal) for row in rows]
    assert all(line.get_transform() is ax.transData for line in lines)


def test_a_grid_has_a_limit():
    with pytest.raises(hz.OptionError, match="2,500 cells"):
        hz.sweep("greedy", {"target": range(1, 51), "bust_penalty": range(50)})
