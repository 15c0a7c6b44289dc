"""Names in any script, or with control characters, in every kind of view."""

import base64
import re
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font

import hazari_ai as hz
from hazari_ai._views import plotting
from hazari_ai._views.wording import aligned
from tests.support.examples import BASELINES
from tests.support.surface import DEALS

JOINED = "র\u200d্যাব"


@pytest.fixture(scope="module")
def review():
    return hz.review(DEALS, player=0, samples=8, **BASELINES)


def test_control_characters_reach_no_view(review):
    odd = replace(review, names=("a\x1b[2J\nb\x00\u2028\ud800", "c\td", "e", "f"))
    assert str(odd) == str(replace(review, names=("a?[2J?b???", "c?d", "e", "f")))
    html = odd._repr_html_()
    svg = base64.b64decode(re.search('base64,([^"]+)', html)[1])
    assert html.isprintable() and "a?[2J?b???" in "".join(ElementTree.fromstring(svg).itertext())


def test_a_joiner_is_spelling():
    result = hz.match({JOINED: "greedy", "b": "greedy", "c": "greedy", "d": "greedy"}, deals=4)
    assert JOINED in str(result)


def test_columns_line_up_in_a_terminal():
    rows = [("Zoe\u0301", "1"), ("李明", "2"), ("Mita", "3")]
    assert aligned(rows) == ["  Zoe\u0301   1", "  李明  2", "  Mita  3"]


def drawn(review, name):
    """The label of a player with this name, and the warnings that drawing it twice gives."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            ax = replace(review, names=(name,) * 4).plot(Figure().add_subplot())
            ax.figure.draw_without_rendering()
    return ax.get_yticklabels()[0], [str(each.message) for each in caught]


def test_a_font_that_has_the_name_is_used(review):
    sign = "ℊ"  # of the fonts that come with Matplotlib, STIX has it and the default does not
    assert not get_font(findfont("DejaVu Sans")).get_char_index(ord(sign))
    label, warned = drawn(review, sign)
    assert warned == [] and get_font(findfont(label.get_fontfamily()[-1])).get_char_index(ord(sign))


def test_a_script_with_no_font_is_named_once(review, monkeypatch):
    monkeypatch.setattr(
        fontManager, "ttflist", [f for f in fontManager.ttflist if "DejaVu" in f.name]
    )
    monkeypatch.setattr(plotting, "_family_with", plotting._family_with.__wrapped__)
    monkeypatch.setattr(plotting, "_told", set())
    label, (warning,) = drawn(review, JOINED)
    assert "no font with Bengali" in warning and JOINED in label.get_text()
