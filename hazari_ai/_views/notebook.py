"""Which view draws what in a notebook. Anything without one of its own gets its plot and table."""

from functools import singledispatch

from hazari_ai._advice.results import Advice
from hazari_ai._game.cards import Cards
from hazari_ai._game.deal import DealResult
from hazari_ai._game.match import MatchResult
from hazari_ai._game.partition import Partition
from hazari_ai._views.notebook_advice import advice_html
from hazari_ai._views.notebook_game import cards_html, deal_html, match_html, partition_html
from hazari_ai._views.notebook_results import result_html

_view = singledispatch(result_html)
_view.register(Cards, cards_html)
_view.register(Partition, partition_html)
_view.register(DealResult, deal_html)
_view.register(MatchResult, match_html)
_view.register(Advice, advice_html)


def to_html(shown: object) -> str:
    return _view(shown)
