import random
import re
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazari_ai._base.errors import FileError, HazariError
from hazari_ai._base.running import SILENT, reporting_to
from hazari_ai._formats.played import Played, open_sources
from hazari_ai._game.rules import TRADITIONAL, Rules
from tests.support.deals import played_out, random_deal
from tests.support.rules import random_rules


class Listener(type(SILENT)):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


def read_deals(text, rules=None, default=None):
    with reporting_to(listener := Listener()):
        played = Played.of(text + "\n", rules, default)
    assumed = [each.is_leader_assumed for each in played.named_deals]
    return SimpleNamespace(
        names=played.names,
        deals=played.deals,
        notes=tuple(listener.notes),
        assumed=assumed,
        seats_of=played.seats_of,
    )


def partitions_in(text):
    (played,) = open_sources([text], None, None, 100)
    seats = (zip(names, deal.hands, strict=True) for deal, names, *_ in played.named_deals)
    return [(name, hand) for each in seats for name, hand in each if hand]


TEXT = (Path(__file__).parents[1] / "fixtures" / "deals_v1.txt").read_text(encoding="utf-8")
CLEAN = read_deals(TEXT)
NAMES = ("Saka", "আমির", "Da Silva", "Player 4")


def test_version_1():
    assert CLEAN.names == ("Rina", "Amit", "Joy", "Mita")
    assert CLEAN.deals[0].rules == Rules(all_indi=True) and CLEAN.notes == ()
    assert [deal.leader for deal in CLEAN.deals] == [0, 1]
    assert [deal.scores for deal in CLEAN.deals] == [(85, 170, 105, -30), (90, 270, 0, 0)]


def typed(deal, first):
    lines = []
    for seat in ((first + step) % 4 for step in range(4)):
        marks = " (leads)" * (seat == deal.leader != first) + " (all-indi)" * (
            seat in deal.declared
        )
        groups = " | ".join(str(trick.laid_by(seat)) for trick in deal.tricks)
        lines.append(f"{NAMES[seat]}{marks}: {groups}")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(30))
def test_any_deal_under_any_rules_can_be_typed(seed):
    rng = random.Random(seed)
    rules, deals = random_rules(rng), []
    for _ in range(3):
        deal = random_deal(rng, rules, leader := rng.randrange(4))
        for seat in filter(deal.may_declare, ((leader + step) % 4 for step in range(4))):
            deal.declare(seat)
        deals.append(played_out(deal, rng.choice))
    tables = [
        typed(deal, first) for deal, first in zip(deals, (0, deals[1].leader, 2), strict=True)
    ]
    read = read_deals("\n".join([f"rules: {rules.name}", *tables]))
    assert (read.names, read.deals) == (NAMES, tuple(deals))


def as_cells(divider, quote=""):
    rows = [re.split(r": | \| ", line) for line in TEXT.splitlines()]
    padded = [row + [""] * (5 - len(row)) for row in rows]
    return "\n".join(divider.join(quote + cell + quote for cell in row) for row in padded)


@pytest.mark.parametrize(
    "text",
    [
        TEXT.lower(),
        TEXT.upper(),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "  \n\n\t"),
        TEXT.replace(" |", ","),
        TEXT.replace(" | ", "/"),
        TEXT.replace(": ", " = "),
        TEXT.replace(" ", "\u00a0").replace("10", "১০"),
        TEXT.replace("(all-indi)", "[All Indi]"),
        TEXT.replace(" (all-indi)", "").replace("5H 3C", "5H 3C (all-indi)"),
        TEXT.replace("2C\n", "2C  # a gamble\n"),
        TEXT.replace("version: 1\n", "").replace("Deal 2\n", ""),
        re.sub(r"(?<=[\dAKQJ])([SHDC])\b", lambda suit: "♠♥♦♣"["SHDC".index(suit[1])], TEXT),
        TEXT.replace(": ", "ঃ "),
        TEXT.replace(": ", "： "),
        TEXT.replace("rules: ", "Rules - "),
        TEXT.replace("rules: ", "**Rules** — "),
        TEXT.replace("rules: ", "RULES "),
        TEXT.replace("rules: ", "নিয়মঃ "),
        TEXT.replace("Deal 2", "version: 1\nrules: all-indi\nDeal #2"),
        TEXT.replace("AS AH AD |", "ace of spades, ace of hearts, রুইতনের টেক্কা |"),
        TEXT.replace(" | 10S 7H 3D 2C", "").replace(" | KD 8C 4H", ""),
        TEXT.replace(" | 10S 7H 3D 2C", "").replace(" |", ","),
        re.sub(r"(?m)(\|.*)$", r"\1, had AS on top, 85, sad", TEXT),
        re.sub(r"(?m)^(.*?): (.*\|.*)$", r"| \1 | \2 |", TEXT),
        re.sub(r"(?m)^(.*?): (.*\|.*)$", r'2026-03-03 20:15,7,\1,\2,"so,\nso"', TEXT),
        TEXT.replace("2C\n", "2C #1, a gamble\n"),
        "Winner: ?\n" + TEXT,
        re.sub(r"(?<=[SHDC]) (?=\w)", ",", TEXT).replace(" | ", ";").replace(": ", ","),
        as_cells("\t"),
        as_cells(","),
        as_cells(";", '"'),
    ],
)
def test_as_people_type_it(text):
    read = read_deals(text)
    assert read.deals == CLEAN.deals and read.notes == ()
    assert [name.title() for name in read.names] == list(CLEAN.names)


def test_titles_are_named():
    read = read_deals("Club night, 3 March 2026\n" + TEXT.replace("Deal 2", "After tea"))
    assert read.deals == CLEAN.deals
    assert read.notes == (
        "Line 1 is taken for a title or header: 'Club night, 3 March 2026'",
        "Line 12 is taken for a title or header: 'After tea'",
    )


def test_descending_order_needs_no_order_of_groups():
    deal = played_out(random_deal(random.Random(0), TRADITIONAL))
    lines = [
        f"{name}: " + " | ".join(map(str, partition.groups[::-1]))
        for name, partition in zip(NAMES, deal.partitions, strict=True)
    ]
    assert read_deals("\n".join(lines), default=TRADITIONAL).deals == (deal,)


def test_the_files_rules_beat_a_default_but_not_a_demand():
    assert read_deals(TEXT, default=TRADITIONAL).deals == CLEAN.deals
    with pytest.raises(FileError, match="line 3: the file is under free-order,all-indi"):
        read_deals(TEXT, TRADITIONAL)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 2", "line 2: version 2 is newer.*upgrade"),
        ("rules:", "rule:", "line 3: unknown setting 'rule'; did you mean 'rules'"),
        ("free-order, all-indi", "tradtional", "line 3: .*did you mean 'traditional'"),
        ("free-order, all-indi", "free-order", "line 9: All-Indi needs the rules"),
        ("free-order, all-indi", "traditional", "line 7: the big group must be the weakest"),
        ("Deal 2", "rules: short", "line 11: these rules are free-order,short, but line 3 names"),
        ("Rina: AS", "Rina: AX", "line 6: unknown card 'AX'"),
        ("Rina: AS", "AS", "line 6: the player has no name"),
        ("Amit: 9H", "Amit: AS", "line 7: the card AS is repeated from line 6$"),
        ("Amit: 9H ", "Amit: ", "line 7: the group 6C 2S has 2 cards"),
        ("Amit: 9H", "Rina: 9H", "line 6: 'Rina' is twice"),
        ("Joy: QH", "Jo: QH", "line 12: 'Jo' is not one of the four players"),
        ("Joy: QH", "Mita: QH", "line 12: 'Mita' is twice"),
        ("Joy: QH", "Joy (leads): QH", "line 14: two players"),
        ("(leads)", "(dealer)", "line 13: unknown mark 'dealer'"),
        (" | 10S 7H 3D 2C\nAmit: 9H 6C 2S |", "\nAmit:", "line 6: a group is missing"),
        ("10S 7H 3D 2C", "10S 7H 3D 2C, 9C", "line 8: the card 9C is repeated from line 6"),
        (" | 10S 7H 3D 2C", ", 1S 7X 3D 2C", "line 6: unknown card '1S'"),
        ("rules: free-order, all-indi", "Rules - tradtional", "did you mean 'traditional'"),
        ("QH 10S 5H 3S | JS JD 2H", "JS JD 2H | QH 10S 5H 3S", "line 14: trick 1 was led with AS"),
        (TEXT, "Nothing here", "no deals are in it"),
        ("Deal 1", f"{TEXT.splitlines()[5]}\n" * 4000, "more than 1,000 deals"),
        (TEXT, '{"groups": []}' * 4001, "more than 1,000 deals"),
        ("Rina", "x" * 61, "line 6: the name .* more than 60 characters"),
        ("Deal 1", "x" * 10_001, "line 5: the line is over 10,000 characters"),
        ("Deal 1", "\n" * 20_000, "more than 20,000 lines"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(FileError, match=message):
        read_deals(TEXT.replace(old, new, 1))


@pytest.mark.parametrize(
    "name",
    [
        "Tahsad",
        "SHAHADAT",
        "Sk Taj",
        "JD",
        "Jack",
        "King Das",
        "মোঃ রফিক",
        "র\u200d্যাব",
        "bot #2",
        "খেলোয়াড় ২",
    ],
)
@pytest.mark.parametrize("colon", [": ", "ঃ ", "\t"])
def test_a_name_is_kept_as_typed(name, colon):
    read = read_deals(TEXT.replace("Joy: ", name + colon))
    assert (read.names[2], read.deals, read.seats_of(name)) == (name, CLEAN.deals, (2,))


@pytest.mark.parametrize("name", ["Zoé", "বিজ\u09df", "সোমা"])
def test_a_name_matches_however_it_is_composed(name):
    apart = unicodedata.normalize("NFD", name)
    read = read_deals(TEXT.replace("Joy", name, 1).replace("Joy", apart))
    assert apart != name == read.names[2] and read.seats_of(apart.upper()) == (2,)


@pytest.mark.parametrize(
    "title",
    [
        "Rules of the house",
        "King of Hearts Club",
        "Scores: 95 85 75 105",
        "ASAD, TAJ, SHAH, DAS",
        "Asad 95, Taj 85, Sadat 75",
        "We all met at the old den on Sat at six",
    ],
)
def test_a_title_may_look_a_little_like_cards_or_rules(title):
    read = read_deals(f"{title}\n{TEXT}")
    assert (read.deals, len(read.notes)) == (CLEAN.deals, 1)


def test_a_comment_that_holds_a_hand_is_named():
    (told,) = read_deals(f"#{TEXT.splitlines()[5]}\n{TEXT}").notes
    assert told.startswith("line 1 skipped as a comment, but holds a hand")


def test_a_header_names_the_columns_in_any_order():
    rows = [["Deal", "Player", "Leads", "All-Indi", "1st", "2nd", "3rd", "4th", "Remarks"]]
    for at, (label, groups) in enumerate(re.findall(r"(.*): (.*\|.*)", TEXT)):
        marks = ["x" * ("leads" in label), "yes" if "indi" in label else "no"]
        rows.append([str(at // 4 + 1), label.split()[0], *marks, *groups.split(" | "), "Joy won"])
    for step in (1, -1):
        text = "\n".join(";".join(row[::step]) for row in rows)
        read = read_deals(text, default=Rules(all_indi=True))
        assert (read.names, read.deals) == (CLEAN.names, CLEAN.deals)
    with pytest.raises(FileError, match="line 7: 'leads: maybe' may say who led"):
        read_deals(text.replace(";x;", ";maybe;"), default=Rules(all_indi=True))


def known_in(deal):
    return getattr(deal, "partitions", None) or [hand.partition for hand in deal.hands if hand]


# The lines of the two deals, without their marks.
R1, A1, J1, M1, R2, A2, J2, M2 = re.findall(r".*\|.*", re.sub(r" \(.*\)", "", TEXT))


@pytest.mark.parametrize(
    ("lines", "places"),
    [
        ([R1], [{"Rina": None}]),
        ([R1, R2, R1], [{"Rina": None}] * 3),
        ([J1, R1, "", A2, M2], [{"Joy": None, "Rina": None}, {"Amit": None, "Mita": None}]),
        (
            [R1, "Deal 2", A2.replace(":", " (leads):"), M2],
            [{"Rina": None}, {"Amit": 1, "Mita": None}],
        ),
        (
            ["Rina: ?", A1, "Joy: ?", M1, J2.replace(":", " (leads):"), R2],
            [{"Amit": 2, "Mita": 4}, {"Joy": 1, "Rina": 3}],
        ),
    ],
)
def test_deals_typed_in_part(lines, places):
    read = read_deals("\n".join(lines))
    seated = [zip(read.names, deal.hands, strict=True) for deal in read.deals]
    assert [{name: hand.place for name, hand in each if hand} for each in seated] == places


@given(st.lists(st.booleans(), min_size=8, max_size=8).filter(any), st.sampled_from(["", "Deal 2"]))
def test_any_lines_may_be_left_out(kept, between):
    lines = [
        line * is_kept for line, is_kept in zip(re.findall(r".*\|.*", TEXT), kept, strict=True)
    ]
    parts = ["\n".join(filter(None, each)) for each in (lines[:4], lines[4:])]
    if between or sum(kept) > 2:
        read = read_deals(f"\n{between}\n".join(parts), default=Rules(all_indi=True))
        whole = [each for deal in CLEAN.deals for each in deal.partitions]
        found = [each for deal in read.deals for each in known_in(deal)]
        assert set(found) == {each for each, is_kept in zip(whole, kept, strict=True) if is_kept}
        assert len(read.deals) == any(kept[:4]) + any(kept[4:])


def test_several_sources_are_seated_alike():
    first = TEXT[: TEXT.index("Deal 2")]
    turned = "\n".join([A2.upper(), J2, M2, R2, ""])
    rules = Rules(all_indi=True)
    both = Played.of([first, turned], None, rules)
    assert (both.names, both.deals) == (CLEAN.names, CLEAN.deals)
    assert (
        Played.of([J2 + "\n", first], None, rules).deals[0].hands[2].partition
        == CLEAN.deals[1].partitions[2]
    )
    for other, cause in [
        (turned.replace("Joy", "Bela"), "not one of the four players"),
        (
            turned.replace("Joy", "@").replace("Mita", "Joy").replace("@", "Mita"),
            "order of play is fixed",
        ),
        ("rules: short\n" + turned, "under free-order,short"),
    ]:
        with pytest.raises(HazariError, match=f"source 2.*{cause}"):
            Played.of([first, other], None, rules)


@pytest.mark.parametrize("form", ["{1}", "{0}. {1}", "{0},{1},fine", "H{0}\t{1}", '"{1}",won'])
def test_a_list_of_partitions_may_have_ids_and_remarks(form):
    listed = [each for deal in CLEAN.deals for each in deal.partitions]
    text = "\n".join(form.format(*each) for each in enumerate(listed, 1))
    assert [hand.partition for _, hand in partitions_in(text)] == listed


def test_a_profile_takes_the_partitions_of_deals_typed_in_part():
    partitions = partitions_in(f"Rina: ?\n{A1}\nJoy: ?\n{M1}")
    assert [(name, hand.place) for name, hand in partitions] == [("Amit", 2), ("Mita", 4)]


PIECES = st.sampled_from([*':|/,;\t\n#()[]"= ', "(leads)", "AS", "rules", "Rina", ""])


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.integers(0, len(TEXT)), st.integers(0, 6), PIECES | st.text()), max_size=3
    )
)
def test_damage_gives_sound_deals_or_our_own_error(edits):
    text = TEXT
    for at, length, new in edits:
        text = text[:at] + new + text[at + length :]
    try:
        read = read_deals(text)
    except FileError as error:
        assert str(error).isprintable()
    else:
        typed = {str(each.hand) for deal in CLEAN.deals for each in deal.partitions}
        hands = [str(each.hand) for deal in read.deals for each in known_in(deal)]
        assert set(hands) <= typed
        # A hand is missing only if the edits took it for a comment, a title or another line.
        assert len(hands) == 8 or read.notes or "#" in text[20:]
