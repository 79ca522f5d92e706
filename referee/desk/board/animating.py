"""A permanent that some spell or ability has made a creature for now."""

from referee.desk.battlefield import Permanent, Size, Value
from referee.desk.cards.effects import PLUS_ONE, Animation, Change, Effect, Resize, Retype
from referee.desk.cards.terms import ITSELF, Amount, Check, Measure
from referee.desk.cards.types import CardType

_JUST_A_CREATURE = Animation((Retype((CardType.CREATURE,)),))
_IF_THE_PLAYER_SAYS = Check(Amount(Measure.ANIMATED))


def animation(permanent: Permanent, stated: Value | None) -> Effect | None:
    """Where nothing is `stated` but the board hints at it, whatever the effect would change is asked for."""
    if stated is False or (stated is None and not _may_be_animated(permanent)):
        return None
    own = list(permanent.versions[0].changes(Animation))
    if isinstance(stated, Size):
        return Effect(_at_size(own, stated), ITSELF)
    return Effect([*own, _JUST_A_CREATURE][0].does, ITSELF, () if stated else (_IF_THE_PLAYER_SAYS,))


def _may_be_animated(permanent: Permanent) -> bool:
    card = permanent.versions[0]
    if CardType.LAND not in card.line.types or CardType.CREATURE in card.line.types:
        return False
    return bool(permanent.counters.get(PLUS_ONE)) or any(card.changes(Animation))


def _at_size(own: list[Animation], size: Size) -> tuple[Change, ...]:
    """Its own ability did it, with all that that brings, unless that could not have given this size."""
    resize = Resize(Amount(times=size.power), Amount(times=size.toughness), sets=True)
    for each in own:
        if resize in each.does:
            return each.does
        if size.toughness and not any(isinstance(change, Resize) for change in each.does):
            return (*each.does, resize)
    return (*_JUST_A_CREATURE.does, resize)
