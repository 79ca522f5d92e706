"""Every ruling, stated once. Answers cite these ids; the docs and the phone page show this text."""

from dataclasses import dataclass
from enum import StrEnum


class Topic(StrEnum):
    JUMP = "Devil K. Nevil's jump"
    CONTORTIONIST = "Octo Opus and its Contortionist"
    FLIP = "Chaos Orb and Falling Star"
    THROWN = "Other thrown cards"
    DEVOUR = "Devour"
    MANA = "Mana"
    TAPPING = "Tapping"
    X = "X"
    LAND_TYPES = "Land types"


@dataclass(frozen=True, slots=True)
class Ruling:
    id: str
    topic: Topic
    text: str
    cards: tuple[str, ...] = ()

    @property
    def house_rule(self) -> bool:
        """Whether this fills a gap that the official rulings leave."""
        return self.id.startswith("H")


_JUMP = {
    "J1": "Set Devil down pointing along the lane, roughly half of it overhanging the table. Lay the "
    "creatures sideways in front of it, one next to another, the first as close to Devil as it will go "
    "without contact. Leaving more room only makes the jump harder.",
    "J2": "Anyone's creatures can go in the row, but Devil itself cannot. The row is never longer than the "
    "number of other creatures in play.",
    "J3": "With no creature in the row there is no jump, whether the player picked none or had none to pick.",
    "J4": "A sleeve counts as part of the card, so distances run to the edge of the sleeve.",
    "J5": "Each token, even a token Devil, is represented by a card of ordinary size. The referee therefore "
    "tells Devil by where it starts and how it moves, and ignores the art.",
    "J6": "The attempt counts from the moment that a hand has touched Devil and Devil has moved.",
    "J7": "The flick must come from a hand, bare or in a glove.",
    "J8": "Devil must be struck from underneath and leave the table. Sliding it along is a foul.",
    "J9": "Devil clears the jump if it stops entirely past the farthest creature and in contact with none "
    "of them. It then earns a +1/+1 counter per creature in the row.",
    "J10": "Devil may clip a creature in flight or bounce off one, with no penalty.",
    "J11": "Any other resting place fails, including one beside the row that touches nothing but is not "
    "past its end. A failed jump earns no counters, however many creatures it passed, and has no penalty.",
    "J12": "If its owner agrees, Devil can jump without its sleeve. Adding weight, bending, folding and any "
    "other change to the card are forbidden.",
    "H1": "If a creature gets knocked, what counts is the place where it stops.",
    "H2": "A Devil that is entirely past the farthest creature has cleared it, even if it lies wide of the "
    "lane or face down.",
    "H3": "If Devil ends up off the table, or where the camera cannot see it, the call is the players'.",
    "H4": "Launching Devil with a tool, or without touching it, is illegal, and the player still has the "
    "attempt. Sliding it by hand is illegal too, and spends the attempt.",
    "H5": "Setting out, squaring up, moving or collecting cards never counts as an attempt.",
    "H6": "A gap of more than about half a card ends the row, so a tapped land beyond it is left out. If "
    "the row's end is unclear, or the layout is plainly wrong, the call is the players'.",
    "H7": "The referee calls only a foul that it saw: a tool, a launch clearly made without contact, or a "
    "card that visibly never left the table. Missing the hand or a tumble is no evidence of one.",
    "H12": "If the launch itself was out of sight, a card counts as a jump when it flies in along a sideways "
    "row, from before that row's first creature. A card thrown or let fall anywhere else does not.",
    "H13": "When the referee is unsure whether a card was thrown, or which one, it asks, and nothing counts "
    "before the players answer. That goes for flips as well.",
}

_CONTORTIONIST = {
    "C1": "Octo Opus creates a 4/4 Contortionist token. Once in each of your upkeeps you may fold yours in "
    "half, halving its power and toughness, and you may keep that up without limit.",
    "C2": "A Contortionist can fold only if it is the printed token or a Magic card used in its place. A "
    "die, a coin or any other marker remains an unfolded 4/4.",
    "C3": "Fractions are kept. Half a point of power deals half a point of damage, and the half stays in "
    "the life total.",
    "C4": "Drawing, milling and the like need a whole number. If they depend on a fractional power or "
    "toughness they do not happen at all, and nothing is rounded.",
    "C5": "When you sacrifice Octo Opus you draw a card, plus a card per fold in a Contortionist of yours.",
    "C6": "If you control more than one Contortionist, you choose whose folds are counted.",
    "C7": "If you control no Contortionist, sacrificing Octo Opus still draws its one card.",
    "C8": "The Contortionist stays when Octo Opus leaves, and can still be folded.",
    "H8": "Folds are permanent, and a copy of a Contortionist begins unfolded. Halve the 4/4 first, then "
    "add any +1/+1 counters.",
}

_FLIP = {
    "O1": "The card must be released a foot (305 mm) or more above the table.",
    "O2": "On its way down it has to make at least one full turn of 360°. If it does not, the flip has no "
    "effect.",
    "O3": "What counts is contact once it lies still, and a sleeve is part of its card. Anything that it "
    "only grazed while falling is safe.",
    "O4": "Every nontoken permanent in contact with Chaos Orb is destroyed. The Orb is destroyed "
    "afterwards, whether it hit anything or not.",
    "O5": "Each creature under Falling Star takes 3 damage and becomes tapped.",
    "O6": "In Old School play the Orb chooses one nontoken permanent as it resolves, and does not target it. "
    "It destroys that one if it touches it, harms nothing else, and is then destroyed.",
    "O7": "Under Eternal Central's and Atlantic's rules, Falling Star chooses as many creatures as its "
    "player likes, so long as none overlaps another. It can hit only those.",
    "O8": "Eternal Central breaks a tie with a flip-off. The two players take turns to flip the Orb at one "
    "card, and the first to hit in a round in which the other does not wins.",
    "O9": "If the Orb leaves the battlefield while its ability is on the stack, there is no flip.",
    "H9": "The referee looks for a flip only after a player announces one, beforehand or straight "
    "afterwards.",
    "H10": "The referee calls a flip low or flat only if it saw that. If it missed the height or the turn, "
    "it rules on the contact alone and says what it missed. A height that is within its uncertainty "
    "of a foot counts as missed.",
    "H11": "If a gap is smaller than its uncertainty, the players decide on that card. The camera shows "
    "which cards are touched; which of them are tokens or creatures is for the players to say.",
}

_THROWN = {
    "P1": "Trapeze Artist and Orcish Paratroopers need the Orb's height and full turn, and must come down "
    "face up. If not, the Artist returns to its owner's hand, and the Paratroopers are sacrificed.",
    "P2": "Dart Throw wins its prize when a card thrown from three feet (914 mm) touches the Attraction.",
    "P3": "Slaying Mantis is thrown from three feet away or more. It then fights all the opponents' "
    "creatures that it touched, in flight or at rest, at once. Whatever marks a token counts as that token.",
    "H14": "For Dart Throw, only the place where the card stops counts.",
    "H15": "The Mantis has touched what it lies on, what it slid across and what it shifted. The players "
    "decide on a card that it may just have brushed.",
}

_DEVOUR = {
    "D1": "While a creature with devour N is entering, you may sacrifice any of your creatures; each gives "
    "it N +1/+1 counters. With devour artifact, you sacrifice artifacts instead (CR 702.82).",
    "D2": "You may choose to devour nothing.",
    "D3": "You choose what to devour during the resolution of whatever puts the creature onto the "
    "battlefield, whether or not it was cast. By then nobody can counter it.",
    "D4": "Everything devoured is sacrificed at the same moment.",
    "D5": "A victim must be on the battlefield beforehand, which rules out the devourer and whatever enters "
    "alongside it. No permanent can be devoured twice.",
}

_MANA = {
    "M1": "An ability that would make mana of an undefined type makes none (CR 106.5).",
    "M2": 'The types that a permanent "could produce" are those that its abilities would make right now, '
    "with replacement effects applied in any order and costs ignored. There are none if it would make no "
    "mana, or if nothing defines a type, as when two lands each look only to the other (CR 106.7).",
    "M3": 'To "tap for mana" is to activate a mana ability whose cost includes the {T} symbol (CR 106.12).',
    "M4": "An ability that triggers on tapping for mana does so only if mana was really made, and of the "
    "right type if it asks for one. The mana that it adds does not come from the tapped permanent "
    "(CR 106.12a).",
    "M5": "An effect that replaces the mana from tapping for mana applies only if some is made, of the type "
    "or amount that it asks for, and never twice. When several apply, the permanent's controller chooses "
    "one, and then looks again at which of the others apply (CR 106.12b, 616.1).",
}

_TAPPING = {
    "T1": "Paying {T} means tapping the permanent, which is impossible if it is tapped already (CR 107.5).",
    "T2": "Paying {Q} means untapping the permanent, which is impossible unless it is tapped (CR 107.6).",
    "T3": "Without haste, a creature cannot pay {T} or {Q} unless its controller has controlled it since "
    "the start of their most recent turn (CR 302.6).",
    "A1": "An ability cannot be activated while an effect forbids it, while a condition that it sets is not "
    "met, or from a zone where it does not work (CR 602.5, 113.6).",
}

_X = {
    "X1": "An ability that triggers or applies as a permanent enters sees the X that was chosen for its "
    "spell, in a kicker too, or 0 if it was not cast. On the battlefield, the permanent's own X is always 0 "
    "(CR 107.3m).",
    "X2": "If a permanent enters with at least one counter, from X or from devour, every effect that adds to "
    "counters or doubles them applies to those, once. Its controller picks the order (CR 122.6, 616.1).",
}

_LAND_TYPES = {
    "L1": "Each basic land type gives a land the ability to tap for that type's colour, whether the type is "
    "printed on it or comes from an effect (CR 305.6).",
    "L2": 'A land that is given a basic land type, and not "in addition" to its own, loses its other land '
    "types and whatever its own text says. Abilities that other effects give it remain (CR 305.7).",
}

RULINGS: dict[str, Ruling] = {
    ruling_id: Ruling(ruling_id, topic, text, cards)
    for topic, cards, texts in (
        (Topic.JUMP, ("Devil K. Nevil",), _JUMP),
        (Topic.CONTORTIONIST, ("Octo Opus", "Contortionist"), _CONTORTIONIST),
        (Topic.FLIP, ("Chaos Orb", "Falling Star"), _FLIP),
        (Topic.THROWN, ("Trapeze Artist", "Orcish Paratroopers", "Dart Throw", "Slaying Mantis"), _THROWN),
        (Topic.DEVOUR, (), _DEVOUR),
        (Topic.MANA, (), _MANA),
        (Topic.TAPPING, (), _TAPPING),
        (Topic.X, (), _X),
        (Topic.LAND_TYPES, (), _LAND_TYPES),
    )
    for ruling_id, text in texts.items()
}
