"""Deals typed in from a real table: a line a player, with the groups in the order laid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

from hazari_ai._base.checks import folded, nearest_name, quoted
from hazari_ai._base.errors import FileError
from hazari_ai._base.running import alert, current_progress, screenful
from hazari_ai._base.stored import check_version, errors_at
from hazari_ai._formats.exports import read_rows
from hazari_ai._formats.named_rules import NamedRules
from hazari_ai._formats.notation import group_texts, parse_cards, parse_partition
from hazari_ai._formats.rows import LEADING, Row, RowReader, on_line
from hazari_ai._formats.spellings import usual_cards
from hazari_ai._game.cards import BIG, MAX_TEXT, SEATS, SMALL, Card, Cards, Group
from hazari_ai._game.deal import Deal, DealResult, Trick, seats_from
from hazari_ai._game.partition import Partition, is_valid
from hazari_ai._game.ranking import strength
from hazari_ai._game.rules import TRADITIONAL, Rules

VERSION = 1
MAX_LINES = 20_000
MAX_NAME = 60
NOBODY = "?"  # the name of a seat for which no line was typed

EXPECTED = "expected a name, a colon and the groups, as in Rina: AS AH AD | KS QS JS | ..."
_MARKS = ("leads", "all-indi", "redeal")
_SHOWS_NO_CHOICE = {"all-indi", "redeal"}  # Such a player had no reason to arrange well.
_DEAL_HEADING = re.compile(r"\W*deal\b\W*\d*\W*", re.I)


class KnownHand(NamedTuple):
    partition: Partition
    place: int | None  # in the first trick, from 1; None if the lines do not show it
    declares: bool


@dataclass(frozen=True)
class PartialDeal:
    """A deal with only some partitions known, and so no score. One that was thrown in has none."""

    rules: Rules
    hands: tuple[KnownHand | None, ...]  # by seat
    leader: int | None = None


class NamedDeal(NamedTuple):
    deal: DealResult | PartialDeal
    names: tuple[str, ...]  # by seat
    where: str = ""  # its line or its file, for messages
    totals: tuple[int, ...] = (0,) * SEATS  # before the deal, if it is of a match
    is_leader_assumed: bool = False  # whether the first line was taken to lead, and that matters


class _Line(NamedTuple):
    row: Row
    cards: list[Card]  # in the order typed; none if a `?` stands for them


def read_typed(
    lines: Sequence[str], named: NamedRules, prefix: str, max_deals: int
) -> list[NamedDeal]:
    """The deals of a file, or its list of partitions. `prefix` starts each note on a title."""
    # These rough counts refuse a file that is too long before the slow work of reading it.
    in_json = sum(line.count('"groups"') for line in lines)
    if len(lines) > MAX_LINES and not in_json:
        raise FileError(f"it has more than {MAX_LINES:,} lines")
    uncommented = (line[:MAX_TEXT].partition("#")[0] for line in lines)
    partitions = in_json or sum(len(usual_cards(line)) > BIG for line in uncommented)
    if partitions > SEATS * max_deals:
        raise FileError(f"it holds more than {max_deals:,} deals, at four partitions a deal")
    rows = _rows(lines, named, prefix)
    if _is_list_of_partitions(rows):
        return [_listed(row, named.rules) for row in rows if not row.marks & _SHOWS_NO_CHOICE]
    by_deal = _split_into_deals(list(map(_read, rows)))
    deals = [_deal(each, named.rules) for each in by_deal if any(map(_is_typed, each))]
    whole = [each.deal for each in deals if isinstance(each.deal, DealResult)]
    if not any(isinstance(deal, DealResult) or any(deal.hands) for deal, *_ in deals):
        raise FileError(f"no deals are in it; {EXPECTED}")
    if named.is_assumed and whole and all(map(_looks_traditional, whole)):
        raise FileError(
            "it names no rules, and its deals fit the traditional game as well as the default; "
            "start it with rules: traditional or rules: free-order, or give --rules"
        )
    return list(seated(deals))


def _rows(lines: Sequence[str], named: NamedRules, prefix: str) -> list[Row]:
    rows: list[Row] = []
    with (
        screenful(current_progress().note, "titles") as note,
        screenful(alert, "comments that hold a hand") as doubt,
    ):
        reader = RowReader(named, lambda message: doubt(prefix + message))
        for number, read in read_rows(lines, reader):
            if isinstance(read, Row):
                rows.append(read)
            elif version := re.fullmatch(r"\W*version\W+(\S+?)\W*", read, re.I):
                with on_line(number):
                    check_version(version[1], VERSION)
            elif read and not _DEAL_HEADING.fullmatch(read):
                note(f"{prefix}Line {number} is taken for a title or header: {quoted(read)}")
                if rows and rows[-1].line == number - 1 and not _DEAL_HEADING.match(read):
                    rows[-1].claims += reader.take_claims()  # It speaks of the deal just above.
    named.settle()
    if rows:
        rows[-1].claims += reader.take_claims()
    return rows


def _is_list_of_partitions(rows: Sequence[Row]) -> bool:
    """Deals have four names. In a list, most rows have none, or each has a number of its own."""
    names = [row.name for row in rows]
    are_ids = len(set(names)) == len(names) > SEATS and all(re.search(r"\d", n) for n in names)
    return are_ids or 2 * names.count("") > len(names)


def _listed(row: Row, rules: Rules) -> NamedDeal:
    with on_line(row.line):
        if row.error:
            raise FileError(row.error)
        return lone(parse_partition(row.cards, rules))._replace(where=f"line {row.line}")


def lone(partition: Partition) -> NamedDeal:
    """A partition of nobody's, as a deal of which no more is known."""
    hands = (KnownHand(partition, None, False), *[None] * (SEATS - 1))
    return NamedDeal(PartialDeal(partition.rules, hands), (NOBODY,) * SEATS)


def seated(deals: Sequence[NamedDeal]) -> tuple[NamedDeal, ...]:
    """The deals with each player in one seat: as in the first of four names, or as they come."""
    full = [each for each in deals if NOBODY not in each.names]
    spelt: dict[str, str] = {}
    for name in (name for each in (*full[:1], *deals) for name in each.names if name != NOBODY):
        spelt.setdefault(folded(name), name)
    players = (*spelt.values(), *[NOBODY] * SEATS)[:SEATS]
    moved = []
    for each in deals:
        with errors_at(each.where):
            seats = _seats(each.names, players)
        totals = tuple(each.totals[seats.index(seat)] for seat in range(SEATS))
        deal = _moved(each.deal, seats, is_order_known=bool(full))
        moved.append(each._replace(deal=deal, names=players, totals=totals))
    return tuple(moved)


def _seats(names: Sequence[str], players: Sequence[str]) -> list[int]:
    """The seat of each name. Each `NOBODY` gets one of the seats left over."""
    known, seats = list(map(folded, players)), list[int]()
    for name in (name for name in names if name != NOBODY):
        if folded(name) not in known:
            hint = nearest_name(name, players)
            raise FileError(f"{quoted(name)} is not one of the four players; {hint}")
        if known.index(folded(name)) in seats:
            raise FileError(f"{quoted(name)} is twice in one deal; expected four players")
        seats.append(known.index(folded(name)))
    if len(seats) == SEATS and seats != seats_from(seats[0]):
        raise FileError(f"the order of play is fixed; expected {quoted(', '.join(players), 250)}")
    taken, spare = iter(seats), (seat for seat in range(SEATS) if seat not in seats)
    return [next(spare if name == NOBODY else taken) for name in names]


def _moved(
    deal: DealResult | PartialDeal, seats: list[int], is_order_known: bool
) -> DealResult | PartialDeal:
    """The deal with its seats numbered anew. `seats` has the new number of each."""
    old = [seats.index(seat) for seat in range(SEATS)]
    if isinstance(deal, DealResult):
        tricks = tuple(Trick(seats[t.leader], t.groups, seats[t.winner]) for t in deal.tricks)
        partitions = tuple(deal.partitions[seat] for seat in old)
        declared = tuple(seats[seat] for seat in deal.declared)
        return DealResult(deal.rules, partitions, seats[deal.leader], declared, tricks)
    hands = [deal.hands[seat] for seat in old]
    leader = None if deal.leader is None else seats[deal.leader]
    for seat, hand in enumerate(hands):
        if hand and leader is not None and (is_order_known or seat == leader):
            hands[seat] = hand._replace(place=(seat - leader) % SEATS + 1)
    return PartialDeal(deal.rules, tuple(hands), leader)


def _read(row: Row) -> _Line:
    with on_line(row.line):
        if row.error or not row.name:
            raise FileError(row.error or f"the player has no name; {EXPECTED}")
        if len(row.name) > MAX_NAME:
            raise FileError(f"the name {quoted(row.name)} has more than {MAX_NAME} characters")
        for mark in re.findall(r"[(\[](.*?)[)\]]", folded(row.name)):
            if LEADING.search(mark) or get_close_matches(mark, _MARKS, cutoff=0.7):
                raise FileError(f"unknown mark {quoted(mark)}; expected leads, all-indi or redeal")
        # Groups that are written suit by suit can only be read one at a time.
        texts = group_texts(row.cards, range(2, BIG + 1)) if not row.is_unknown else []
        return _Line(row, [card for text in texts for card in parse_cards(text)])


def _is_typed(line: _Line) -> bool:
    return bool(line.cards) or "redeal" in line.row.marks


def _split_into_deals(typed: list[_Line]) -> Iterator[list[_Line]]:
    """The lines of each deal. Four that share no card are one deal, whatever stands between."""
    # A file may have blank lines between all its lines, so only a wider gap ends a deal.
    spacing = min((line.row.blanks_above for line in typed[1:]), default=0)
    start = 0
    while start < len(typed):
        # A lone `Winner: ?` before a whole deal is a title, and not a player.
        if not typed[start].cards and _is_whole(typed[start + 1 : start + 1 + SEATS]):
            start += 1
        lines = typed[start : start + SEATS]
        if not _is_whole(lines):
            names = [folded(line.row.name) for line in lines]
            for at, (row, _) in enumerate(lines[1:], 1):
                if row.follows_title or row.blanks_above > spacing or names[at] in names[:at]:
                    del lines[at:]
                    break
        yield lines
        start += len(lines)


def _is_whole(lines: Sequence[_Line]) -> bool:
    cards = [card for line in lines for card in line.cards]
    return len(set(cards)) == len(cards) and sum(bool(line.cards) for line in lines) == SEATS


def _deal(lines: list[_Line], rules: Rules) -> NamedDeal:
    _check_dealt_once(lines)
    absent, where = SEATS - len(lines), f"line {lines[0].row.line}"
    names = (*(row.name for row, _ in lines), *[NOBODY] * absent)
    if any("redeal" in row.marks for row, _ in lines):
        return NamedDeal(PartialDeal(rules, (None,) * SEATS), names, where)
    hands = [_known_hand(line, lines, rules) if line.cards else None for line in lines]
    leader = _leader(lines)
    is_assumed = leader is not None and "leads" not in lines[leader].row.marks
    if leader is None or absent or None in hands:
        partial = PartialDeal(rules, (*hands, *[None] * absent), leader)
        return NamedDeal(partial, names, where, is_leader_assumed=is_assumed)
    deal = _replay(lines, Deal([hand.partition for hand in hands if hand], leader, rules))
    # In descending order nobody chooses, so the leader only settles a trick between equals.
    strengths = [[strength(group, rules) for group in trick.groups] for trick in deal.tricks]
    matters = rules.order == "free" or any(each.count(max(each)) > 1 for each in strengths)
    return NamedDeal(deal, names, where, is_leader_assumed=is_assumed and matters)


def _leader(lines: list[_Line]) -> int | None:
    """The line that is marked, or else the first of four. No remark may speak of another."""
    marked = [seat for seat, (row, _) in enumerate(lines) if "leads" in row.marks]
    if len(marked) > 1:
        raise FileError(f"line {lines[marked[1]].row.line}: two players are marked (leads)")
    leader = marked[0] if marked else 0 if len(lines) == SEATS else None
    for seat, (row, _) in enumerate(lines):
        for number, text in row.claims:
            meant = [at for at, each in enumerate(lines) if _mentions(text, each.row.name)]
            # A tick that names nobody means its own row, unless the other rows have it too.
            is_alone = sum((each.row.line, text) in each.row.claims for each in lines) == 1
            if not meant and not marked and number == row.line and is_alone:
                meant = [seat]
            step = 1 if re.search("dealer|dealt|ডিলার", text, re.I) else 0  # The next seat leads.
            if meant and leader not in [(at + step) % SEATS for at in meant]:
                raise FileError(
                    f"line {number}: {quoted(text)} may say who led; mark the leader's name with "
                    "(leads), and put # before a mere remark"
                )
    return leader


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(folded(name))}(?!\w)", folded(text)))


def _check_dealt_once(lines: Sequence[_Line]) -> None:
    dealt: dict[Card, int] = {}
    for row, cards in lines:
        for card in cards:
            if dealt.setdefault(card, row.line) != row.line:
                fault = f"line {row.line}: the card {card} is repeated from line {dealt[card]}"
                hint = "; if they are two deals, put a line such as Deal 2 between them"
                raise FileError(fault + hint if len(lines) < SEATS else fault)


def _known_hand(line: _Line, lines: Sequence[_Line], rules: Rules) -> KnownHand:
    """A line's last group may be left out, if it is all that the deal lacks."""
    row, cards = line
    with on_line(row.line):
        texts = group_texts(row.cards, [rules.small_groups])
        rest = Cards(set(rules.deck).difference(*(each.cards for each in lines)))
        if len(texts) != rules.small_groups or rules.cards - len(cards) not in (SMALL, BIG):
            partition = parse_partition(row.cards, rules)
        elif len(cards) + len(rest) == rules.cards:
            partition = parse_partition([*texts, rest], rules)
        else:
            raise FileError("a group is missing; it may be left out only if all others are typed")
        if "all-indi" in row.marks and not (rules.all_indi and partition.is_all_indi):
            raise FileError("All-Indi needs the rules all-indi, and only indi groups")
    return KnownHand(partition, None, "all-indi" in row.marks)


def _replay(lines: Sequence[_Line], deal: Deal) -> DealResult:
    typed = [_as_typed(each, line.cards) for each, line in zip(deal.partitions, lines, strict=True)]
    for seat in seats_from(deal.leader):
        if "all-indi" in lines[seat].row.marks:
            deal.declare(seat)
    while not deal.is_over:
        group = deal.legal()[0] if deal.rules.order == "descending" else typed[deal.turn].pop(0)
        if group not in deal.legal():
            raise FileError(
                f"line {lines[deal.turn].row.line}: trick {len(deal.tricks) + 1} was led with "
                f"{deal.table[0]}, so {group} cannot follow; type the groups in the order laid"
            )
        deal.lay(group)
    return deal.result()


def _as_typed(partition: Partition, cards: list[Card]) -> list[Group]:
    """The groups in the order that the line has them. One that was left out comes last."""
    places = {card: at for at, card in enumerate(cards)}
    return sorted(partition.groups, key=lambda group: places.get(group[0], len(cards)))


def _looks_traditional(deal: DealResult) -> bool:
    """Whether all four laid a traditional partition, from the strongest group down."""
    rules = replace(TRADITIONAL, cards=deal.rules.cards)
    for seat in range(SEATS):
        laid = [trick.laid_by(seat) for trick in deal.tricks]
        partition = Partition.of(laid, rules)
        strengths = [[strength(group, rules) for group in each] for each in (laid, partition)]
        if strengths[0] != strengths[1] or not laid[-1].is_big or not is_valid(partition):
            return False
    return True
