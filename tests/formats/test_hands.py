import io
import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazari_ai._base.errors import FileError
from hazari_ai._formats.hands import read_hands
from hazari_ai._game.rules import FREE_ORDER
from tests.support.rules import random_hands

HAND = "AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C"
CELLS = HAND.replace(" ", ",")
UUID = "7bcb5dc8-2c8a-68c0-2da5-a11fd144e780"
BRIDGE = "AKQJT.A87.A53.82"
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
RANKS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}
WORDS = ",".join(f"{RANKS.get(rank, rank)} of {SUITS[suit]}" for rank, suit in HAND.split())
OBJECTS = [{"value": rank, "suit": SUITS[suit], "image": "a.png"} for rank, suit in HAND.split()]


def columns(prefix, first=1):
    return ",".join(f"{prefix}{number}" for number in range(first, first + 13))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("hands") / "hands.csv"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        skipped = []
        return list(read_hands(path, FREE_ORDER, skipped.append)), skipped

    return read


@pytest.mark.parametrize(
    ("text", "ids", "skips"),
    [
        (f"# ours\n\n{HAND}  # nice\n,,,\n#{HAND}\n{CELLS},,\n{BRIDGE}", [None] * 3, 1),
        (f'"{HAND}"\n"{CELLS}"\n{HAND.split()}\n{HAND.replace(" ", " | ")}', [None] * 4, 0),
        (f"♠AKQJ10,♥A87,♦A53,♣82\nS: AKQJT H: A87 D: A53 C: 82\n{' '.join(HAND)}", [None] * 3, 0),
        (f"Hand stats 2024\nDate: 12.03.2024 10:22:33\nDATA\nhand\n{HAND}", [None], 4),
        (f"sep=;\nid;hand\nSmith, J;{CELLS}\n;{HAND}", ["Smith, J", None], 2),
        (f"{columns('C')}\n{CELLS}", [None], 1),
        (f"{columns('C').replace(',', ' ')}\n{HAND}", [None], 1),
        (f",{columns('', 0)}\n0,{CELLS}", ["0"], 1),
        (f"hand,{columns('Card ')},note\nH2,{CELLS},good", ["H2"], 1),
        (f"{columns('c')},id\n{CELLS},S5", ["S5"], 1),
        (f"H1,{CELLS}\nH2,{CELLS}\nD23,{CELLS}", ["H1", "H2", "D23"], 0),
        (f"H2,{HAND}\n#3,{HAND}\nHand #4,{HAND}", ["H2", "#3", "Hand #4"], 0),
        (f"2,{BRIDGE},7\n২,{BRIDGE},so so", ["2", "২"], 0),
        (f"1 {HAND}\n2. {BRIDGE}\n3) {CELLS}\nHand 4: {HAND}", ["1", "2", "3", "Hand 4"], 0),
        (f"Rina: {CELLS}\nHand 2 {CELLS}", ["Rina", "Hand 2"], 0),
        (f"Rina,{CELLS}\nA,{CELLS}\nAsha,{CELLS}", ["Rina", "A", "Asha"], 0),
        (f"\t\tNo.\tHand\n\t\t7\t{CELLS}", ["7"], 1),
        (f'id,hand,"my\nnote"\n1,{HAND},"a\n\nb"\n"x\ny",{HAND},', ["1", "x y"], 1),
        (f'"{HAND}\n"{HAND}\n{HAND}', [None] * 3, 0),
        (f"```\n| id | hand |\n|---|---|\n| 1.0 | {HAND} |\n```", ["1.0"], 1),
        (f"{columns('c')[3:]},id,c1\n{CELLS[3:]},S5,AS", ["S5"], 1),
        (f"Team H2 game,{HAND},sad", ["Team H2 game"], 0),
        (f"A-2345679,{HAND}\n{UUID},{CELLS}", ["A-2345679", UUID], 0),
        (f"{WORDS}\nJack,{WORDS}\nClub 7,{HAND}", [None, "Jack", "Club 7"], 0),
        (f"{WORDS.replace(',', ' ').replace(' of ', '_')}\nKing: {BRIDGE}", [None, "King"], 0),
        (f"Queen of Clubs Cup\nমোঃ রফিকঃ {HAND}", ["মোঃ রফিক"], 1),
        (f"W:{BRIDGE} - {BRIDGE} -", ["W", "E"], 0),
        (
            f'[Board "4"]\n[Deal "S:- {BRIDGE} {BRIDGE} -"]\n[Play "W"]\nSA S2 S3 S4',
            ["4 W", "4 N"],
            0,
        ),
        (f"hand,id\n{HAND},7\nhand,id\n{HAND},8", ["7", "8"], 2),
    ],
)
def test_layouts(read, text, ids, skips):
    lines, skipped = read(text)
    assert [(line.id, str(line.hand), line.error) for line in lines] == [
        (name, HAND, None) for name in ids
    ]
    assert len(skipped) == skips


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        (HAND.replace("AS", "XS"), "'XS'"),
        (CELLS.replace("AS", "1S"), "'1S'"),
        (CELLS + ",4C", "14 cards"),
        ("H4," + CELLS, "14 cards"),
        ("1," + CELLS[3:], "12 cards"),
        ("9," + BRIDGE[:-1], "12 cards"),
        (f"{HAND},K92.QJT4.K86.A73", "K92"),
        (BRIDGE.replace("Q", "X"), "unknown card"),
        (BRIDGE.replace(".", " "), "no suits"),
        (HAND.replace(" ", "").replace("QS", "QX"), "'QX'"),
        ("♠AKQJX ♥A87 ♦A53 ♣82", "unknown card"),
        ("A? A? A? K? Q? J? 10? 8? 8? 7? 5? 3? 2?", "UTF-8"),
        ("ace of spades, king of hearts", "2 cards"),
        (WORDS.replace("queen", "quen"), "'quen'"),
        (
            " ".join(
                f"{s} {r}" for s in ("pik", "herz", "karo") for r in ("ass", "dame", "bube", "neun")
            ),
            "unknown card",
        ),
        ("51 3 17 40 22 9 0 31 12 45 28 6 36", "ambiguous"),
        ("51,3,17,40,22,9,0,31,12,45,28,6,36", "ambiguous"),
        ('{"cards": [51, 3, 17, 40, 22, 9, 0, 31, 12, 45, 28, 6, 36]}', "ambiguous"),
        ("AS KH", "2 cards"),
        ("1,forgotten", "'forgotten'"),
        ("#NAME?", "error #NAME?"),
        (HAND * 300, "characters long"),
    ],
)
def test_a_mistyped_first_hand_is_an_error_and_the_rest_are_read(read, first, cause):
    (bad, good), skipped = read(f"{first}\n{HAND}\n")
    assert (bad.line, bad.hand, good.line, str(good.hand), skipped) == (1, None, 2, HAND, [])
    assert cause in bad.error


def test_an_id_that_is_a_card_never_fills_a_short_hand(read):
    for between in ", ":
        (_, short), _ = read(f"H1,{CELLS}\nH2,{CELLS[3:]}".replace(",", between))
        assert short.error == "the hand has 12 cards; expected 13 ('H2' was read as the id)"


@pytest.mark.parametrize("header", ["id,hand", "name,cards", "hand", columns("c")])
def test_the_line_under_a_header_is_never_a_title(read, header):
    (bad, good), skipped = read(f"{header}\nRina,forgotten\n{HAND}")
    assert (bad.hand, str(good.hand), len(skipped)) == (None, HAND, 1)


@pytest.mark.parametrize("suit", ["♠", "S", ",S"])
def test_a_numbered_hand_in_sequence_is_no_header(read, suit):
    (line,), _ = read("1," + ",".join(f"{rank}{suit}" for rank in [*range(2, 11), *"JQKA"]))
    assert (line.id, len(line.hand)) == ("1", 13)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    ("value", "ids"),
    [
        (OBJECTS, [None]),
        (HAND.split(), [None]),
        ([HAND, HAND.split(), OBJECTS], [None] * 3),
        ({"success": True, "deck": "3p40paa87x90", "cards": OBJECTS, "remaining": 39}, [None]),
        (
            {"cards": 13, "hands": [{"id": 7, "hand": HAND}, {"name": "Joy", "cards": OBJECTS}]},
            ["7", "Joy"],
        ),
        ({"Rina": HAND, "Amit": HAND.split()}, ["Rina", "Amit"]),
        ({"spades": "AKQJT", "Hearts": ["A", 8, 7], "♦": "A53", "C": "82"}, [None]),
    ],
)
def test_json_on_one_line_or_many(read, value, ids, indent):
    lines, skipped = read(2 * (json.dumps(value, indent=indent) + "\n"))
    assert [(line.id, str(line.hand)) for line in lines] == [(name, HAND) for name in ids] * 2
    assert not skipped


def test_a_fault_in_json_is_named_with_its_line(read):
    text = json.dumps([{"hand": HAND}, {"hand": HAND[3:]}, {"hand": HAND}], indent=1)
    lines, _ = read(text)
    assert [(line.line, line.hand is None) for line in lines] == [(3, False), (6, True), (9, False)]
    with pytest.raises(FileError, match=r"broken JSON.*line 10"):
        read(text[:-2])
    lines, _ = read(f"[\n{HAND.split()},\n{HAND.split()},\n]")  # Python's, and not JSON
    assert [(line.line, str(line.hand)) for line in lines] == [(2, HAND), (3, HAND)]


@pytest.mark.parametrize("comment", [f"#B7,{HAND}", f"# was {BRIDGE}", f'"#মিতা",{WORDS}'])
def test_a_comment_that_holds_a_hand_is_named(read, comment):
    lines, (note,) = read(f"# ours, AS and KH apart\n{comment}\n{HAND}")
    assert len(lines) == 1 and note.startswith("line 2 skipped as a comment")


def test_complaints_stop_after_a_screenful(hazari):
    ran = hazari("arrange", "--strategy", "greedy", "--file", "-", stdin=f"AS KH\n#{HAND}\n" * 50)
    assert ran.status == 2 and ran.err.count("\n") == 42
    assert "30 more bad lines" in ran.err and "30 more comments" in ran.err


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.sampled_from([None, 1, "pbn"]),
    st.integers(0, 999),
    st.integers(0, 4),
    st.text('{}[]",:\\\n0-. '),
)
def test_a_damaged_export_gives_the_hand_or_one_line(read, form, place, length, noise):
    pbn = f'% PBN 2.1\n[Board "1"]\n[Deal "N:{BRIDGE} - {BRIDGE} -"]'
    clean = pbn if form == "pbn" else json.dumps([{"id": 1, "hand": OBJECTS}, HAND], indent=form)
    place %= len(clean)
    try:
        lines, _ = read(clean[:place] + noise + clean[place + length :])
    except FileError as error:
        assert str(error).isprintable()
    else:
        assert all(str(line.hand) == HAND or line.error.isprintable() for line in lines)


def test_titles_are_named_wherever_they_stand(read):
    lines, skipped = read(f"Friday\n{HAND}\nSaturday\n{HAND}\nTotal,2".encode("utf-16"))
    assert skipped[0] == "line 1 skipped as a title or header: 'Friday'" and len(skipped) == 3
    assert [(line.line, str(line.hand)) for line in lines] == [(2, HAND), (4, HAND)]


@pytest.mark.parametrize("text", ["", "id,hand\n", "words\n" * 500, "x" * 20_000_001], ids=len)
def test_a_file_with_no_hands_is_refused(read, text):
    with pytest.raises(FileError):
        read(text)


def test_hands_come_before_the_input_ends(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr("sys.stdin", stdin)
        lines = read_hands("-", FREE_ORDER, print)
        for number in (1, 2):
            print(HAND, file=pipe, flush=True)
            assert next(lines).line == number
        lines.close()
    monkeypatch.setattr("sys.stdin", io.StringIO(HAND))
    assert len(list(read_hands("-", FREE_ORDER, print))) == 1


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.integers(), st.sampled_from(",;\t"), st.sampled_from(["", "{}", "H{}", "deal {}"]))
def test_any_table_is_read_and_no_slip_is_skipped(read, seed, delimiter, name):
    rng = random.Random(seed)
    hands = random_hands(rng, FREE_ORDER)
    between = rng.choice([" ", "", delimiter])
    ids = [name.format(number) or None for number in range(1, 5)]
    rows = [
        (each + delimiter if each else "") + between.join(map(str, rng.sample(hand, 13)))
        for each, hand in zip(ids, hands, strict=True)
    ]
    lines, _ = read("\n".join(rows))
    assert [(line.id, line.hand) for line in lines] == list(zip(ids, hands, strict=True))
    place = rng.randrange(len(rows[0]))
    lines, skipped = read(rows[0][:place] + rng.choice(["", "X", "1"]) + rows[0][place + 1 :])
    assert not skipped
    assert lines[0].hand in (None, hands[0])


@pytest.mark.slow
@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.binary() | st.text('AS2,;"\t\n#:. \x0b\u2028').map(str.encode), st.integers(0, 60))
def test_any_bytes_give_hands_or_one_line(read, noise, place):
    clean = f"id,hand\n1,{HAND}\n2,{CELLS}\n".encode()
    try:
        lines, _ = read(clean[:place] + noise + clean[place:])
    except FileError as error:
        assert str(error).isprintable()
    else:
        assert all(str(line.hand) == HAND or line.error.isprintable() for line in lines)
