import re

import pytest

from hazari_ai._base.errors import FileError
from hazari_ai._formats import lines
from hazari_ai._formats.hands import read_hands
from hazari_ai._formats.played import Played
from hazari_ai._game.rules import FREE_ORDER
from tests.support.examples import HAND
from tests.support.surface import DEALS
from tests.support.workbooks import write_workbook


@pytest.fixture(params=["xlsx", "ods"])
def path(request, tmp_path):
    return tmp_path / f"book.{request.param}"


def hands_in(path):
    return [(e.line, e.id, str(e.hand)) for e in read_hands(path, FREE_ORDER, lambda _: None)]


def test_hands_are_read_from_each_sheet(path):
    sheets = {
        "Friday": [[""], ["", "id", "hand", "note"], ["", 7, HAND, 'a "fine"\none']],
        "About": [["Kept by the secretary"]],
        "Saturday": [["name", *(f"card {n}" for n in range(1, 14))], ["রিনা", *HAND.split()]],
    }
    assert hands_in(write_workbook(path, sheets)) == [(3, "7", HAND), (8, "রিনা", HAND)]


def test_typed_deals_are_read_with_their_groups_in_cells_or_on_lines_of_one(path):
    rows = [line.split(": ") for line in DEALS.read_text().splitlines()]
    for spread in (lambda text: text.split(" | "), lambda text: [text.replace(" | ", "\n")]):
        write_workbook(path, {"Deals": [[*row[:-1], *spread(row[-1])] for row in rows]})
        assert Played.of(path, None).deals == Played.of(DEALS, None).deals


def test_a_cell_with_an_error_is_reported_as_it_is_from_text(path):
    write_workbook(path, {"A": [["id", "hand"], [1, "#N/A"], [2, HAND, "#DIV/0!"]]})
    assert hands_in(path) == [(2, "1", "None"), (3, "2", HAND)]


def test_a_formula_with_no_saved_value_is_reported(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"A": [[HAND], ["=A1"]]})
    assert hands_in(path) == [(1, None, HAND), (2, None, "None")]
    saved = f'<c r="A2" t="str"><f>A1</f><v>{HAND}</v></c>'
    write_workbook(
        path, {"A": [[HAND], ["=A1"]]}, lambda xml: re.sub('<c r="A2".*?</c>', saved, xml)
    )
    assert hands_in(path) == [(1, None, HAND), (2, None, HAND)]


def test_settings_on_a_sheet_of_their_own_apply(path):
    rows = [line.split(": ") for line in DEALS.read_text().splitlines()[3:]]
    write_workbook(path, {"Rules": [["all indi", "yes"], ["ties", "earlier"]], "Deals": rows})
    assert Played.of(path, None).deals[0].rules.name == "free-order,all-indi with ties=earlier"


@pytest.mark.parametrize(
    "edit",
    [
        lambda xml: xml.replace('r="A2"', 'r="XFD1048576"'),
        lambda xml: xml.replace(
            "<table:table-row>", '<table:table-row table:number-rows-repeated="1000001">'
        ),
    ],
)
def test_a_sheet_that_would_fill_the_memory_is_refused(tmp_path, edit):
    ending = "xlsx" if edit('r="A2"') != 'r="A2"' else "ods"
    with pytest.raises(FileError, match="limit 100,000 rows and 200 columns"):
        hands_in(write_workbook(tmp_path / f"far.{ending}", {"A": [[HAND], [HAND]]}, edit))


def test_a_cut_or_swollen_workbook_gets_one_line(path, monkeypatch):
    whole = write_workbook(path, {"A": [[HAND]]}).read_bytes()
    path.write_bytes(whole[:-30])
    with pytest.raises(FileError, match=r"book\.\w+: not a workbook, or a damaged one"):
        hands_in(path)
    path.write_bytes(whole)
    monkeypatch.setattr(lines, "MAX_UNPACKED", 100)
    with pytest.raises(FileError, match="too large"):
        hands_in(path)
