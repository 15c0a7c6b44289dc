"""The explorer as a person meets it: in JupyterLab, in Chromium."""

import nbformat
import pytest

import hazari_ai as hz
from tests.support.browsing import Player, assert_it_fits_a_thumb, new_page, photograph
from tests.support.lab import jupyter_lab, lab_command, open_notebook

pytestmark = pytest.mark.web

HAND = "AS KS KH QS JS TD 9H 8H 8C 6D 5H 3D 2C"
CELLS = (
    "import hazari_ai as hz\nhz.explorer(rules='traditional', threads=1)",
    f"hz.best_partition('{HAND}', samples=16)",
    "hz.match(['greedy'] * 4, matches=1, rotate=False).record()",
)


def test_a_person_explores_a_hand(browser, tmp_path):
    """One test, since starting JupyterLab costs more than all that is done in it."""
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
    with (
        jupyter_lab(tmp_path) as (address, token),
        new_page(browser, address, viewport={"width": 1350, "height": 2400}) as page,
    ):
        open_notebook(page, address, token, "a.ipynb")
        lab_command(page, "notebook:run-all-cells")
        person = Player(page, page.locator(".hazari"))
        gives_a_hand_and_moves_cards(person)
        is_readable_in_both_themes(page, person.area)
        changes_the_table(person)
        assert page.locator(".jp-Cell").count() == len(CELLS)  # No key went on to JupyterLab.
        fits_a_phone(page, person.area)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        person.sees("from its first cell")


def gives_a_hand_and_moves_cards(person):
    *typed, last = HAND.split()
    person.type_hand(" ".join(typed))
    person.sees("12 of 13")
    person.card(last).focus()
    person.page.keyboard.press("a")
    person.page.keyboard.press("Enter")
    best = hz.best_partition(HAND, rules="traditional").best
    assert person.split() == str(best)
    person.card("8H").drag_to(person.card("8C"))
    person.sees("Your split")
    loss = hz.score_partition(person.split(), rules="traditional").partitions[0].behind
    person.sees(f"Loses {loss:.1f} points a deal")


def is_readable_in_both_themes(page, explorer):
    for theme, is_light in (("Dark", False), ("Light", True)):
        lab_command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        page.locator(f"body[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        ink, ground = (brightness(explorer, part) for part in ("color", "backgroundColor"))
        assert (ground - ink if is_light else ink - ground) > 180
        photograph(explorer, f"explorer-{theme.lower()}")


def changes_the_table(person):
    person.press(person.area.get_by_role("button", name="Show the best split"))
    person.unfold("Rules and opponents")
    person.area.get_by_label("Rules", exact=True).select_option(label="Any order")
    person.area.get_by_label("Opponents").select_option(label="They make even groups")
    advice = hz.best_partition(HAND, against="balanced")
    person.sees(f"{advice.partitions[0].points:.0f} points")
    assert person.split() == str(advice.best)

    person.unfold("House rules")
    person.press(person.area.get_by_label("10, with no 2s"), "Use these rules")
    person.sees("Put 1 card back")
    person.press(person.area.get_by_label("13", exact=True), "Use these rules")
    assert person.split() == str(advice.best)


def fits_a_phone(page, explorer):
    lab_command(page, "application:toggle-left-area")
    page.set_viewport_size({"width": 390, "height": 6000})
    page.wait_for_function("document.querySelector('.hazari').offsetWidth < 390")
    assert_it_fits_a_thumb(explorer)
    advice, match = page.locator(".jp-RenderedHTML").all()
    assert advice.evaluate("shown => shown.scrollWidth <= shown.clientWidth")
    assert match.locator("img").evaluate("chart => chart.width / chart.naturalWidth") > 0.8
    photograph(page, "notebook-phone")


def brightness(element, part):
    colour = element.evaluate("(element, part) => getComputedStyle(element)[part]", part)
    return sum(map(float, colour.partition("(")[2].rstrip(")").split(",")[:3])) / 3
