"""JavaScript gives the answers of the routes and of the plain rules."""

import random

import pytest

import hazari_ai as hz
from hazari_ai._formats.notation import parse_cards
from hazari_ai._game.deal import Deal
from hazari_ai._game.match import Match
from hazari_ai._game.rules import PRESETS, VARIANTS
from hazari_ai._strategies.registry import LEVELS, PLAYERS, QUICK_ARRANGERS
from hazari_ai._views.phrases import Words
from hazari_ai._web.offer import Offer
from tests.support.javascript import ask_javascript
from tests.support.rules import random_hands, random_partition, random_rules
from tests.support.server import Served

pytestmark = pytest.mark.web

QUICK_PLAYERS = [name for name, entry in PLAYERS.items() if not entry.simulates]
REQUESTS = {"arrange": 550, "lay": 550, "compare": 350, "referee": 350, "best": 120, "score": 80}


class Asker:
    """Makes random requests under one set of rules. About one in ten is wrong."""

    def __init__(self, rng, rules, players):
        self.rng, self.rules, self.players = rng, rules, players

    def ask(self, name):
        body = getattr(self, name)()
        body["rules"] = self.rng.choice([self.rules.name, self.rules.to_dict()])
        return name, body | self.some(language=self.rng.choice(["en", "bn"]))

    def some(self, **fields):
        return {name: value for name, value in fields.items() if self.rng.random() < 0.5}

    def role(self, names):
        return self.rng.choice(names) + self.rng.choice(["", "", "", "@noise=0.3", "@noise=1"])

    def strategy(self, depth=0):
        rng, kind = self.rng, self.rng.random()
        if kind < 0.2 and self.rules == hz.Rules() and not depth:
            return rng.choice(["friday", f"profile@file=friday.json@player={self.players[0]}"])
        text = self.role([*QUICK_ARRANGERS, *LEVELS])
        if kind < 0.35:
            text = "mixed"
        elif kind < 0.5 and depth < 2:
            parts = {self.strategy(depth + 1) for _ in range(2)}
            text = "mix" + "".join(f"@({part})={rng.choice([1, 2, 0.3])}" for part in sorted(parts))
        return text + rng.choice(["", "", "/" + self.role(QUICK_PLAYERS)])

    def cards(self, cards):
        rng, names = self.rng, [str(card) for card in cards]
        rng.shuffle(names)
        if rng.random() < 0.02:
            names[0] = rng.choice([names[1], "2C", "1X", "", f"{names[0]} 3D"])
        if rng.random() < 0.2:
            names = [name.replace("T", "10").replace("S", "♠").lower() for name in names]
        return names

    def groups(self, groups):
        listed = [self.cards(group) for group in groups]
        return listed if self.rng.random() < 0.5 else " | ".join(map(" ".join, listed))

    def hand(self):
        """Where All-Indi can be declared, one that is often worth declaring with."""
        hands = [hand for _ in range(4) for hand in random_hands(self.rng, self.rules)]
        return min(hands, key=lambda hand: hand.points) if self.rules.all_indi else hands[0]

    def seat_fields(self):
        rng = self.rng
        totals = [rng.randrange(-50, self.rules.target // len(self.rules.side_of(0)) + 1)] * 2
        totals += [rng.randrange(-50, 1 + self.rules.target // 3) for _ in range(2)]
        return self.some(seat=rng.randint(1, 4), totals=totals, seed=rng.getrandbits(52))

    def deal(self):
        rng, rules = self.rng, self.rules
        partitions = [random_partition(rng, hand, rules) for hand in random_hands(rng, rules)]
        deal, laid = Deal(partitions, rng.randrange(4), rules), []
        for seat in range(4):
            if deal.may_declare(seat) and rng.random() < 0.5:
                deal.declare(seat)
        for _ in range(rng.randint(0, 4 * len(partitions[0].groups))):
            laid.append(rng.choice(deal.legal()))
            deal.lay(laid[-1])
        if laid and rng.random() < 0.1:
            laid.insert(rng.randrange(len(laid)), laid.pop())
        return deal, laid

    def arrange(self):
        return {"hand": self.cards(self.hand()), "strategy": self.strategy()} | self.seat_fields()

    def lay(self):
        deal, laid = self.deal()
        body = {"partition": self.groups(deal.partitions[deal.turn]), "laid": self.groups(laid)}
        body["declared"] = [(seat - deal.leader) % 4 + 1 for seat in deal.declared]
        place = (deal.turn - deal.leader) % 4 + 1
        return body | self.some(strategy=self.strategy(), seat=place, seed=self.rng.getrandbits(40))

    def compare(self):
        # A few ranks make equal kinds common, and with them the finer reasons.
        deck = self.rng.choice([self.rules.deck, self.rules.deck[:20], self.rules.deck[::4]])
        size, count = self.rng.randint(3, 4), self.rng.choice([2, 2, 3, 4])
        return {"groups": self.groups(self.rng.sample(deck, size) for _ in range(count))}

    def referee(self):
        deal, laid = self.deal()
        partitions = [self.groups(partition) for partition in deal.partitions]
        body = {"partitions": partitions, "leader": deal.leader, "declare": deal.declared}
        return body | {"laid": self.groups(laid)}

    def advice_fields(self):
        rng = self.rng
        against = rng.choice([self.strategy(), [self.strategy() for _ in range(3)]])
        chosen = self.some(against=against, play=self.role(QUICK_PLAYERS), top=rng.randint(1, 8))
        return chosen | self.seat_fields() | {"samples": rng.choice([1, 7, 64, 300, 1100, None])}

    def best(self):
        return {"hand": self.cards(self.hand())} | self.advice_fields()

    def score(self):
        partition = random_partition(self.rng, self.hand(), self.rules)
        return {"partition": self.groups(partition)} | self.advice_fields()


def to_six_decimals(answer):
    if isinstance(answer, dict):
        return {name: to_six_decimals(value) for name, value in answer.items()}
    if isinstance(answer, list):
        return [to_six_decimals(value) for value in answer]
    return pytest.approx(answer, abs=5e-7) if isinstance(answer, float) else answer


@pytest.mark.parametrize("name", REQUESTS)
def test_random_requests_get_the_routes_answers(name, exported, friday, monkeypatch):
    # No device trains, so the routes too carry the nearest model over.
    monkeypatch.setattr("hazari_ai._strategies.learnt.gains_from_training", lambda rules: False)
    rng, players = random.Random(name), hz.profile(friday).players
    named = [hz.Rules.parse(f"{rng.choice([*PRESETS])},{variant}") for variant in VARIANTS]
    tables = [*PRESETS.values()] * 3 + named + [random_rules(rng) for _ in range(25)]
    each = REQUESTS[name] / len(tables)
    requests = [
        Asker(rng, tables[int(at / each)], players).ask(name) for at in range(REQUESTS[name])
    ]
    refused = 0
    with Served(Offer.of(hz.Rules(), [str(friday)])) as server:
        for (_, body), answer in zip(requests, ask_javascript(exported, requests), strict=True):
            reply = server.post(f"/v1/{name}", body)
            if reply.status == 200:
                answer.pop("carried_over", None)
                assert answer == to_six_decimals(reply.json), body
            else:
                refused += 1
                assert reply.refusal() and answer.get("error"), (body, reply.text, answer)
    assert refused < len(requests) / 2


def test_a_match_stands_as_under_the_plain_rules(exported):
    rng, requests, expected = random.Random(0), [], []
    for _ in range(60):
        rules = hz.Rules.parse(random_rules(rng), target=rng.choice([150, 400]))
        match, deals = Match(rules, rng.randrange(4)), []
        while not match.is_over and len(deals) < 12:
            partitions = [random_partition(rng, hand, rules) for hand in random_hands(rng, rules)]
            match.add(hz.play_deal(partitions, play="random", leader=match.leader))
            played = match.deals[-1]
            deals.append({"partitions": list(map(str, partitions)), "leader": played.leader})
            deals[-1]["laid"] = list(map(str, played.laid))
            body = {"deals": deals[:], "rules": rules.name, "first_dealer": match.first_dealer}
            requests.append(("standing", body))
            expected.append(
                [list(match.totals), list(match.contenders), match.winner, match.leader]
            )
    fields = ("totals", "contenders", "winner", "leader")
    answers = ask_javascript(exported, requests)
    assert [[answer[field] for field in fields] for answer in answers] == expected


TYPED = [
    "♠AKQJ10 ♥A87 ♦A53 ♣82",
    "AKQJT♠ A87♥ A53♦ 82♣",
    "AKQJT.A87.A53.82",
    "as,kh;10d 0c",
    "SAHKD10",
    "A ♠️ K ❤️ 🂾",
    "ace of spades, KingOfHearts and two_of_clubs",
    "ইস্কাপনের টেক্কা, হরতন সাহেব আর রুইতন ১০",
    "AS KH 1D",
    "AS AS",
    "A K Q",
    "A K♠",
    "A? K?",
    "1 2 3 4 5",
]


@pytest.mark.parametrize("language", ["en", "bn"])
def test_typed_cards_are_read_or_refused_as_in_python(exported, language):
    def in_python(text):
        try:
            return [list(map(str, parse_cards(text)))]
        except hz.CardError as error:
            return Words(language).refusal(str(error))

    answers = ask_javascript(exported, [("read", {"text": t, "language": language}) for t in TYPED])
    found = [each["error"] if isinstance(each, dict) else each for each in answers]
    assert found == list(map(in_python, TYPED))
