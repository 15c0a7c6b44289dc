import random
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazari_ai._base.errors import HazariError, RulesError
from hazari_ai._game.rules import (
    FREE_ORDER,
    SETTINGS,
    TRADITIONAL,
    VARIANTS,
    Rules,
    describe,
    parse_assignments,
)
from tests.support.rules import random_rules

FIXTURE = Path(__file__).parents[1] / "fixtures" / "rules_v1.toml"
TOML = 'ties = "earlier"\ntarget = 1500\nall_indi = true\n'
HOUSE = Rules(ties="earlier", target=1500, all_indi=True)


def test_parts_apply_left_to_right():
    assert Rules.parse() == Rules.parse("") == FREE_ORDER
    assert Rules.parse(" Traditional, ") == TRADITIONAL
    assert Rules.parse("short,double,six_card") == Rules(target=2000, cards=10)
    assert Rules.parse("troy-bonus,top-bonus").bonus_face_troy == 50
    assert Rules.parse(FIXTURE) == Rules.parse(f"short,{FIXTURE}") == HOUSE
    assert Rules.parse(f"{FIXTURE},short", ties="later") == Rules(target=500, all_indi=True)


def test_settings_as_text():
    typed = ["ties = Earlier", "target=7", "target=1,500", "all-indi=TRUE"]
    assert Rules.parse(**parse_assignments(typed)) == HOUSE
    assert Rules.parse(target=1500.0, cards="১০").to_dict()["cards"] == 10


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Rules.parse("tradtional"), "did you mean 'traditional'"),
        (lambda: Rules.parse("short,traditional"), "put the preset first"),
        (lambda: Rules.parse(f"{FIXTURE},free-order"), "put the preset first"),
        (lambda: Rules.parse(tie="later"), "did you mean 'ties'"),
        (lambda: Rules.parse(5), "not 5"),
        (lambda: Rules(ties="first"), "later or earlier"),
        (lambda: Rules(cards=12), "13 or 10"),
        (lambda: Rules(target=0), "1 to 20,000"),
        (lambda: Rules(target=True), "whole number"),
        (lambda: Rules(target=2.5), "whole number"),
        (lambda: Rules(target="1.000"), "whole number"),
        (lambda: Rules(target=float("inf")), "whole number"),
        (lambda: Rules(target=10**5000), "whole number"),
        (lambda: Rules(bust_penalty=1001), "0 to 1,000"),
        (lambda: Rules(partnership="maybe"), "true or false"),
        (lambda: parse_assignments(["ties"]), "NAME=VALUE"),
    ],
)
def test_bad_rules_are_named(attempt, cause):
    with pytest.raises(RulesError, match=cause):
        attempt()


def test_names():
    assert FREE_ORDER.name == "free-order"
    assert Rules.parse("traditional,short").name == "traditional,short"
    assert Rules(ties="earlier").name == "free-order with ties=earlier"


def test_names_dicts_and_descriptions_lead_back_to_the_rules():
    assert list(SETTINGS) == [field.name for field in fields(Rules)]
    rng = random.Random(0)
    for rules in (random_rules(rng) for _ in range(100)):
        assert Rules.parse(rules.name) == Rules.from_dict(rules.to_dict()) == rules
        assert Rules.from_dict({name: value for name, value, _ in describe(rules)}) == rules
        assert all(words for _, _, words in describe(rules))


def test_for_deal_keeps_only_what_bears_on_a_deal():
    rules = Rules.parse("bust,short", tie_break="deal", dealer_moves="with-play")
    assert rules.for_deal() == Rules.parse("bust")


@pytest.mark.parametrize(
    "saved",
    [
        TOML.encode("utf-8-sig"),
        TOML.replace("\n", "\r\n").encode("utf-16"),
        TOML.replace("\n", "\r").encode("utf-16-be"),
        TOML.replace('"earlier"', "“earlier”").replace(" ", "\u00a0").encode("cp1252"),
        ("[rules]\n" + TOML.replace("all_indi", "All-Indi")).encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    (path := tmp_path / "ours, new.toml").write_bytes(saved)
    assert Rules.parse(str(path)) == HOUSE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("target = 5\nties = earlier", "broken TOML in 'ties = earlier'.*line 2"),
        ("version = 2\nnew_setting = 1", "upgrade"),
        ("targte = 5", "did you mean 'target'"),
        ("target = 5\nTarget = 6", "twice"),
        ('preset = "traditional"', "before it"),
        ("target = " + "[" * 5000, "nested"),
        ("a." * 19 + "a = 1", "unknown setting 'a'"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_files_are_named(tmp_path, text, cause):
    (path := tmp_path / "ours.toml").write_text(text)
    with pytest.raises(RulesError, match=f"ours.toml: .*{cause}"):
        Rules.parse(path)


def test_a_long_dotted_key_is_refused_by_its_size(tmp_path):
    (path := tmp_path / "ours.toml").write_text("a." * 45_000 + "a = 1")
    with pytest.raises(HazariError, match="limit 12,000 bytes"):
        Rules.parse(path)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.binary(max_size=9) | st.text('"=[]\n.#1é', max_size=5).map(str.encode), st.integers(0, 48)
)
@pytest.mark.slow
def test_any_file_gives_rules_or_one_line(tmp_path_factory, noise, place):
    path = tmp_path_factory.getbasetemp() / "fuzz.toml"
    path.write_bytes(TOML.encode()[:place] + noise + TOML.encode()[place:])
    for spec in (path, "short," + noise.decode("latin-1")):
        try:
            rules = Rules.parse(spec)
        except HazariError as error:
            assert str(error).isprintable()
        else:
            assert Rules.parse(rules.name) == rules


def test_the_rule_book_imports_nothing_heavy():
    script = (
        "import sys, hazari_ai._formats.records, hazari_ai._formats.hands;"
        "heavy = {'numpy', 'pandas', 'rich', 'chardet', 'filelock', 'msgspec'};"
        "sys.exit(bool(heavy & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_manual_lists_every_setting_and_variant_as_it_is():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in page.splitlines()]
    presets = {row[0]: row[2:] for row in rows if len(row) == 4 and row[0] in SETTINGS}
    for column, rules in enumerate([FREE_ORDER, TRADITIONAL]):
        listed = {name: values[column] for name, values in presets.items()}
        assert listed == {name: value for name, value, _ in describe(rules)}
    variants = {
        name: Rules.parse(row[1].replace("`", ""))
        for row in rows
        if len(row) == 2 and "=" in row[1] and row[1].split("=")[0] in SETTINGS
        for name in row[0].split("`, `")
    }
    assert variants == {name: Rules.parse(name) for name in VARIANTS}
