"""What is added to a good file is read, or is named in an error, or cannot matter."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazari_ai._base.errors import FileError
from hazari_ai._formats.hands import read_hands
from hazari_ai._formats.played import Played, open_sources
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import Hand
from hazari_ai._game.rules import FREE_ORDER, TRADITIONAL, Rules

FIRST, SECOND, THIRD = "AKQJT.A87.A53.82", "K92.QJT4.K86.A73", "8765.K9.QJT9.QJT"
HANDS = [Hand(FIRST), Hand(SECOND)]
DEAL = {
    "Rina": "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C",
    "Amit": "9H 6C 2S | KH QH JH | 4S 4H 4D | AC 9D 7S 5C",
    "Joy": "TH 6D 3S | 9S 7C 2H | KD KC 8S | QD JD TD 9C",
    "Mita": "QC 5S 2D | JC 6S 3H | TC 7D 4C | 8D 6H 5H 3C",
}
TYPED = [f"{name}: {groups}" for name, groups in DEAL.items()]
TABLE = [["player", "first", "second", "third", "fourth"]]
TABLE += [[name, *groups.split(" | ")] for name, groups in DEAL.items()]
HANDS_TABLE = [["id", "hand"], ["1", str(HANDS[0])], ["2", str(HANDS[1])]]
# Each is a name and a value, with the rules that they mean.
SETTINGS = [
    ("ties", "earlier", Rules(ties="earlier")),
    ("Partnership", "yes", Rules(partnership=True)),
    ("bust penalty", "50", Rules(bust_penalty=50)),
    ("big_pair", "pair", Rules(big_pair="pair")),
    ("ace-low-run", "lowest", Rules(ace_low_run="lowest")),
    ("rules", "troy-bonus", Rules.parse("troy-bonus")),
    ("variant", "bust", Rules.parse("bust")),
    ("House rules", "partnership", Rules.parse("partnership")),
    ("we play", "with partners", Rules.parse("partnership")),
]
REMARKS = st.sampled_from(
    ["bad luck", "2026-03-03", "3/3/2026 20:15", "ভালো খেলা", "won it", "Club night", "a sad day"]
) | st.dates().map(str)
LINE_FORMS = st.sampled_from(["{}: {}", "{} = {}", "{} - {}", "{},{}", "{}\t{}"])
DELIMITERS = st.sampled_from(",;\t")
QUICK = settings(max_examples=60, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def hands_in(tmp_path_factory):
    path = tmp_path_factory.mktemp("added") / "hands"

    def hands_in(text, rules=FREE_ORDER):
        path.write_text(text, encoding="utf-8")
        return list(read_hands(path, rules, lambda _: None))

    return hands_in


def deal_in(text, rules=None):
    (deal,) = Played.of(text + "\n", rules).deals
    return deal


def with_line(lines, at, line):
    at %= len(lines) + 1
    return "\n".join([*lines[:at], line, *lines[at:]])


def with_column(table, at, heading, cells, delimiter=","):
    at, text = at % (len(table[0]) + 1), io.StringIO()
    rows = [[*row[:at], new, *row[at:]] for row, new in zip(table, [heading, *cells], strict=True)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def with_key(key, value, indent=None):
    return json.dumps([{"hand": FIRST, key: value}, {"hand": SECOND}], indent=indent)


@pytest.mark.slow
@QUICK
@given(REMARKS, st.integers(0, 9), DELIMITERS)
def test_a_remark_a_date_or_a_comment_changes_nothing(hands_in, remark, at, delimiter):
    for text in (
        with_line([FIRST, SECOND], at, remark),
        with_line([FIRST, SECOND], at, f"# {remark}"),
        f"{FIRST} # {remark}\n{SECOND}",
        with_column(HANDS_TABLE, at, "note", [remark, ""], delimiter),
        with_key("note", remark),
        f'[Event "{remark}"] [Deal "N:{FIRST} {SECOND} - -"] ; {remark}',
    ):
        assert [line.hand for line in hands_in(text)] == HANDS
    for text in (
        with_line(TYPED, at, remark),
        with_line(TYPED, at, f"# {remark}"),
        "\n".join(f"{line} # {remark}" for line in TYPED),
        with_column(TABLE, at, "note", [remark, "", remark, ""], delimiter),
    ):
        assert deal_in(text) == deal_in("\n".join(TYPED))


@QUICK
@given(
    st.sampled_from([THIRD, str(Hand(THIRD)), "♠8765 ♥K9 ♦QJ109 ♣QJ10", "?8765 ?K9 ?QJ109 ?QJ10"]),
    st.sampled_from(["note", "other", "Amit", "hand"]),
    st.integers(0, 9),
    DELIMITERS,
)
def test_an_added_hand_is_read_or_reported(hands_in, hand, name, at, delimiter):
    for text in (
        with_line([FIRST, SECOND], at, hand),
        with_line([FIRST, SECOND], at, f"{name}: {hand}"),
        with_column(HANDS_TABLE, at, name, [hand, ""], delimiter),
        with_key(name + "2", hand),
        with_key(name + "2", {"more": [{"cards": hand}]}, indent=1),
        f'[{name} "{hand}"]\n[Deal "N:{FIRST} {SECOND} - -"]',
    ):
        assert any(line.error or line.hand == Hand(THIRD) for line in hands_in(text)), text


@QUICK
@given(st.sampled_from(SETTINGS), LINE_FORMS, st.integers(0, 9), DELIMITERS)
def test_an_added_setting_applies_or_is_refused(hands_in, setting, form, at, delimiter):
    name, value, rules = setting
    line = form.format(name, value)
    for text in (with_line(TYPED, at, line), with_column(TABLE, at, name, [value] * 4, delimiter)):
        try:
            assert deal_in(text).rules == rules, text
        except FileError as error:
            assert str(error).startswith("line ")
    for text in (
        with_line([FIRST, SECOND], at, line),
        with_column(HANDS_TABLE, at, name, [value] * 2, delimiter),
        with_key(name, value),
    ):
        with pytest.raises(FileError, match=r"line \d"):
            hands_in(text)
        assert [each.hand for each in hands_in(text, rules)] == HANDS


@QUICK
@given(
    st.sampled_from(["led", "Leader", "starts", "opened", "went first", "L", "to lead"]),
    st.sampled_from([("no", "yes"), ("", "x"), ("", "✓"), ("FALSE", "TRUE")]),
    st.integers(0, 9),
    DELIMITERS,
)
def test_an_added_leader_leads_or_is_refused(word, answers, at, delimiter):
    no, yes = answers
    texts = [with_column(TABLE, at, word, [no, no, yes, no], delimiter)]
    if word != "L":
        texts += [with_line(TYPED, at, line) for line in (f"Joy {word}", f"{word}: Joy")]
        texts.append(with_column(TABLE, at, "note", ["", "", word, ""], delimiter))
        texts.append("\n".join(TYPED).replace("Joy", f"Joy ({word})"))
        texts.append("\n".join(TYPED).replace("Joy", f"Joy {word}"))
    for text in texts:
        try:
            assert deal_in(text).leader == 2, text
        except FileError as error:
            assert str(error).startswith("line ")


@pytest.mark.parametrize("title", ["Deal 1: Rina leads", "Dealer: Mita", "We started at eight"])
def test_a_title_that_agrees_on_the_leader_is_harmless(title):
    assert deal_in(with_line(TYPED, 0, title)).leader == 0


def test_a_column_called_led_marks_the_leader():
    assert deal_in(with_column(TABLE, 5, "led", ["no", "no", "yes", "no"])).leader == 2


def test_settings_apply_on_top_of_the_rules():
    text = "\n".join(["ties: earlier", "rules: bust", "partnership: true", *TYPED])
    assert deal_in(text).rules == Rules(ties="earlier", partnership=True, bust_penalty=50)


def test_a_comment_may_mention_other_rules_only_if_some_are_named():
    text = with_line(TYPED, 0, "# rules: traditional")
    assert deal_in(text, FREE_ORDER).rules == FREE_ORDER
    with pytest.raises(FileError, match="line 1 mentions 'traditional'"):
        deal_in(text)


def test_deals_that_look_traditional_need_their_rules_named():
    text = """
    Rina: JS JH JC | 7H 6S 5H | AD QD 7D | AC QC 9S 3C
    Amit: AS KS QS | KH QH JD | TS 9H 8S | 8C 5S 4D 2D
    Joy: TD 9C 8D | AH TH 6H | 7C 4C 2C | 7S 5D 4S 2S
    Mita: TC 9D 8H | 4H 3S 2H | KC 6C 5C | KD 6D 3H 3D"""
    with pytest.raises(FileError, match="start it with rules: traditional or rules: free-order"):
        deal_in(text)
    assert [deal_in(text, each).rules for each in (FREE_ORDER, TRADITIONAL)] == [
        FREE_ORDER,
        TRADITIONAL,
    ]


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [("", "Joy (Dhaka)", ""), ("৩. ", "Joy", ""), ("৩,", "Joy", ""), ("", "Joy", "\nTotal,360")],
)
def test_brackets_bengali_numbers_and_totals(before, name, after):
    played = Played.of("\n".join(TYPED).replace("Joy", before + name) + after, None)
    assert (played.names[2], played.deals) == (name, (deal_in("\n".join(TYPED)),))


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (
            json.dumps({"hand": FIRST, "opponents": [{"name": "Amit", "hand": SECOND}]}),
            [None, "Amit"],
        ),
        (json.dumps({"id": [1, 2], "hand": [FIRST, SECOND]}), ["1", "2"]),
        (json.dumps({"id": {"0": 1, "1": 2}, "hand": {"0": FIRST, "1": SECOND}}), ["1", "2"]),
        (json.dumps({"columns": ["id", "hand"], "data": [[1, FIRST], [2, SECOND]]}), ["1", "2"]),
        ("id,clubs,spades,hearts,diamonds\n1,82,AKQJT,A87,A53\n2,A73,K92,QJT4,K86", ["1", "2"]),
        (
            f'[Deal "N:{FIRST} - - -"] [Board "1"]\n{{ East has\n{THIRD} }}\n\n'
            f'[Board "2"] {{ [Board "3"] }} [Deal "E:{SECOND} - - -"]',
            ["1 N", "2 E"],
        ),
    ],
)
def test_exports(hands_in, text, ids):
    assert [(line.id, line.hand) for line in hands_in(text)] == list(zip(ids, HANDS, strict=True))


@pytest.mark.parametrize("text", [f'{{"id": 1}}\n{SECOND}', f"{FIRST}\u2028{THIRD}\n{SECOND}"])
def test_a_missing_or_second_hand_is_reported(hands_in, text):
    assert [line.hand for line in hands_in(text)] == [None, HANDS[1]]


def test_a_record_may_have_names_that_differ_only_in_case():
    record = MatchRecord.load(Path(__file__).parents[1] / "fixtures" / "match_v1.json")
    played = Played.of(replace(record, players=("Rina", "Greedy", "Joy", "greedy")), None)
    assert played.names[1::2] == ("Greedy #1", "greedy #2") and played.deals == record.deals


def test_partitions_as_json_may_name_their_rules():
    arranged = {"groups": [group.split() for group in DEAL["Rina"].split(" | ")]}
    with_title = f"rules: traditional\n{json.dumps(arranged)}\n"
    for text in (with_title, json.dumps(arranged | {"rules": "traditional"}) + "\n"):
        assert open_sources([text], None, None, 1)[0].rules == TRADITIONAL


def test_ranks_as_numbers_beside_a_named_suit(hands_in):
    cards = [{"suit": "SHDC"[card.suit], "rank": card.rank} for card in HANDS[0]]
    assert [line.hand for line in hands_in(json.dumps(cards))] == HANDS[:1]


def test_our_data_set_reads_as_a_hands_file(hands_in):
    text = (Path(__file__).parents[1] / "fixtures" / "data_set_v1.csv").read_text()
    stored = [(None, Hand(row["hand"])) for row in csv.DictReader(text.splitlines())]
    assert [(line.id, line.hand) for line in hands_in(text)] == stored
