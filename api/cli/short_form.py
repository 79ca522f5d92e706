"""A rules question given as flags, in place of a file."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from referee.refusal import Refusal
from referee.wording import listed

Json = dict[str, Any]

_BOARD = {"card", "opponent", "player", "copy_of", "folds", "pick"}
_SOURCE = _BOARD | {"attached", "tapped", "new", "counters", "animated", "haste"}
FLAGS_OF = {
    "jump": {"creatures", "margin_mm", "uncertainty_mm", "flick"},
    "contortionist": {"folds", "life"},
    "devour": _BOARD | {"devours"},
    "could-produce": _SOURCE,
    "activate": _SOURCE | {"ability", "choose"},
    "x": _BOARD | {"x", "not_cast"},
}
_NEEDED = {"jump": "creatures", "contortionist": "folds"}


@dataclass(frozen=True, slots=True)
class ShortForm:
    """Each field is the flag of its name. Numbers stay text, for the question's own form to check."""

    card: list[str] = field(default_factory=list)
    opponent: list[str] = field(default_factory=list)
    player: list[str] = field(default_factory=list)
    attached: list[str] = field(default_factory=list)
    devours: list[str] = field(default_factory=list)
    choose: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)
    pick: list[str] = field(default_factory=list)
    tapped: bool = False
    new: bool = False
    haste: bool = False
    not_cast: bool = False
    copy_of: str | None = None
    animated: str | None = None
    ability: str | None = None
    x: str | None = None
    folds: str | None = None
    life: str | None = None
    creatures: str | None = None
    margin_mm: str | None = None
    uncertainty_mm: str | None = None
    flick: str | None = None

    @property
    def given(self) -> set[str]:
        return {each.name for each in fields(self) if getattr(self, each.name) not in (None, False, [])}

    def misuse(self, question: str) -> str | None:
        if foreign := self.given - FLAGS_OF[question]:
            return f"{question} takes {_flags(FLAGS_OF[question], 'and')}, but not {_flags(foreign, 'or')}"
        if (needed := _NEEDED.get(question, "card")) not in self.given:
            return f"{question} needs {_flags([needed], 'and')}, or a FILE"
        if question == "x" and not self.given & {"x", "not_cast"}:
            return "x needs --x, or --not-cast"
        if not all("=" in each for each in self.counters):
            return "--counters takes a kind and a number, such as charge=2"
        if not all("=" in each for each in self.player):
            return '--player takes a name and a card, such as Ann="Sol Ring"'
        if self.animated is not None and _animated(self.animated) is None:
            return "--animated takes yes, no, or a size such as 3/3"
        if self.folds and question != "contortionist" and not any(map(_is_contortionist, self._cards)):
            return "--folds needs a Contortionist among the cards"
        return None

    @property
    def _cards(self) -> list[str]:
        return [*self.card, *self.opponent, *self.devours, *(each.partition("=")[2] for each in self.player)]

    def ways_on(self, answer: Json) -> list[str]:
        """The flags that would settle what the answer leaves open, or ask about another ability."""
        if answer.get("open"):
            return _picks_on_offer(answer["open"][0])
        abilities = answer.get("abilities", ()) if "legal" in answer and self.ability is None else ()
        return [f"Also: --ability {each['index']}  {each['text']}" for each in abilities[1:]]

    def answered(self, question: str, answer: Callable[[Json], Json]) -> Json:
        """Each --pick settles the first choice that is still open."""
        asked = self._asked(question)
        given = answer(asked)
        for pick in self.pick:
            if not given.get("open"):
                raise Refusal(f"no choice is left open for --pick {pick}")
            _settle(asked, given["open"][0], pick)
            given = answer(asked)
        return given

    def _asked(self, question: str) -> Json:
        if question == "jump":
            return self._stated(*FLAGS_OF[question])
        if question == "contortionist":
            return {"tokens": [self._stated("folds")], **self._stated("life")}
        battlefield: list[Json] = []
        subject = _add(battlefield, self.card[0])
        victims = [_add(battlefield, name)["id"] for name in self.devours]
        for name in self.card[1:]:
            _add(battlefield, name)
        for name in self.attached:
            _add(battlefield, name)["attached_to"] = subject["id"]
        for name in self.opponent:
            _add(battlefield, name)["controller"] = "opponent"
        for label, _, name in (each.partition("=") for each in self.player):
            _add(battlefield, name)["controller"] = label
        for each in battlefield:
            each |= self._stated("folds") if _is_contortionist(each["card"]) else {}
        subject |= self._stated("copy_of")
        if question == "x":
            return {
                "card": self.card[0],
                "cast": not self.not_cast,
                "battlefield": battlefield[1:],
                **self._stated("x", "copy_of"),
            }
        if question == "devour":
            return {"battlefield": battlefield[1:], "entering": [subject | {"devours": victims}]}
        subject |= self._stated("tapped", "new", "haste")
        subject |= {} if self.animated is None else {"animated": _animated(self.animated)}
        subject["counters"] = dict(each.rsplit("=", 1) for each in self.counters)
        choose = {"choose": self.choose[0] if len(self.choose) == 1 else self.choose} if self.choose else {}
        return {"battlefield": battlefield, "source": subject["id"], **self._stated("ability"), **choose}

    def _stated(self, *names: str) -> Json:
        return {name: getattr(self, name) for name in names if name in self.given}


def _is_contortionist(name: str) -> bool:
    return name.strip().lower().startswith("contortionist")


def _animated(given: str) -> bool | Json | None:
    if size := re.fullmatch(r"(\d{1,9})/(\d{1,9})", given.strip()):
        return {"power": int(size[1]), "toughness": int(size[2])}
    return {"yes": True, "no": False}.get(given.strip().lower())


def _picks_on_offer(choice: Json) -> list[str]:
    if choice["any_number"]:
        return [f"{choice['prompt']} Give the number as --pick N."]
    several = " Name all that apply, as in --pick 1,2, or --pick none." if choice["many"] else ""
    if choice["repeats"]:
        several = " Name one for each mana, as in --pick 1,1,2, or --pick none."
    elif choice["any_card"]:
        several = " Any card's name will do too."
    options = [f"  --pick {number}  {each['label']}" for number, each in enumerate(choice["options"], 1)]
    return [choice["prompt"] + several, *options]


def _picked(choice: Json, pick: str) -> Any:
    if choice["any_number"]:
        return dict.fromkeys(choice["options"][0]["value"], pick)
    if choice["any_card"] and not pick.strip().isdecimal():
        return pick
    values = {str(number): each["value"] for number, each in enumerate(choice["options"], 1)}
    numbers = [] if choice["many"] and pick.lower() == "none" else pick.replace(" ", "").split(",")
    if not values.keys() >= set(numbers) or (len(numbers) > 1 and not choice["many"]):
        raise Refusal(f"--pick {pick} is not on offer. {choice['prompt']} Pick from 1 to {len(values)}")
    return [values[number] for number in numbers] if choice["many"] else values[numbers[0]]


def _settle(asked: Json, choice: Json, pick: str) -> None:
    value = _picked(choice, pick)
    value = {choice["key"]: value} if choice["key"] else value
    named = {each["id"]: each for each in (*asked["battlefield"], *asked.get("entering", ()))}
    target = asked if choice["permanent"] is None else named[choice["permanent"]]
    target[choice["field"]] = target.get(choice["field"], {}) | value if isinstance(value, dict) else value


def _add(battlefield: list[Json], name: str) -> Json:
    """Its id is what a player would call it, since answers and refusals may quote it."""
    earlier = sum(each["card"] == name for each in battlefield)
    battlefield.append({"id": f"{name} {earlier + 1}" if earlier else name, "card": name})
    return battlefield[-1]


def _flags(names: Iterable[str], conjunction: str) -> str:
    return listed([f"--{name.replace('_', '-')}" for name in sorted(names)], conjunction)
