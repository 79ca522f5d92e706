"""What was seen of one way in which a card may have come to lie where it lies."""

from dataclasses import dataclass, replace

HOLDING_MM, FINGER_MM = 25.0, 12.0
CROWDED_SHARE = 0.18  # round it as it landed: so much may be a hand that the hand model has missed
MOSTLY_FILMED = 0.5

Seen = float | None
"""None where the footage does not show it, or it does not apply: a card that falls has no start."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Features:
    """Shares and likenesses run from 0 to 1. "Round" a card is a band of a quarter of its size."""

    # The start, as it was laid out (J1)
    crosswise_cards: Seen = None  # in the row ahead
    askew_share: Seen = None  # of that row
    printed_cards: Seen = None  # of that row: the others may be tiles, or zones on a mat
    first_gap_mm: Seen = None  # an overlap counts four times
    cards_behind: Seen = None  # where there would be no table
    cards_beside: Seen = None
    game_crosswise_share: Seen = None  # of the other cards: a game's own rows lie that way too
    edge_chance: Seen = None  # that the table's edge runs under it
    card_at_start: Seen = None  # how much like a card its place looked
    steadied_s: Seen = None  # for which something covered its place, where no card was found

    # How it left
    lain_s: Seen = None  # for which it had lain there: a card that is tossed only passes
    launch_likeness: Seen = None  # to its own print, in its last frame there: a hand on top hides some
    leaving_s: Seen = None  # from a standstill to out of its place
    drawn_back_mm: Seen = None
    bare_after_s: Seen = None  # until its place was bare, with no arm round it
    shot_frames: Seen = None  # in which something loose was near that bare place
    hand_left_share: Seen = None  # round its place, afterwards
    flew_off_chance: Seen = None  # by all of that alone, where it is sure and a landing needs its help

    # The way
    way_s: Seen = None
    slowness: Seen = None  # of the footage, at which a fall fits best
    missing_s: Seen = None  # for which it showed neither on its course nor at its rest
    filmed_share: Seen = None
    course_share: Seen = None  # of the frames, in which something loose keeps to an arc from the start
    course_frames: Seen = None  # how many those are, times that share
    aside_mm: Seen = None  # beyond where a card would land that flew in along the row (H12)
    fall_frames: Seen = None  # in which something loose keeps to a fall from above
    aloft_frames: Seen = None  # the same for the best course of any kind, a throw from three feet among them
    toss_lead_frames: Seen = None  # by which an arc from the start, or any side, fits better than that fall
    rise_lead_frames: Seen = None  # the same, for an arc from a place that a card has just left
    narrowest_share: Seen = None  # of its size before and after, as it falls: a tumble narrows it
    glimpsed_mm_s: Seen = None  # its usual speed across the picture, at the scale of its rest
    off_rest_cards: Seen = None  # the most that showed of it outside its rest: little, if it turned in place
    held_mm: Seen = None  # the least height at which it can have been, where it was seen to be let go
    turned_over: Seen = None  # 1 if it was seen to, and 0 if it was seen to stay flat

    # The hand along the way
    arm_followed_share: Seen = None  # of the way, that an arm advanced behind it
    flat_s: Seen = None  # for which its print can be followed from its rest, or else from its start
    escorted_share: Seen = None  # round it, that was something else on the move, for most of that track
    hand_gap_mm: Seen = None  # to a hand, as it came to rest
    way_hand_gap_mm: Seen = None  # the same where it went fastest: small if the two moved as one

    # The rest
    touched_share: Seen = None  # round it, that an arm covered as it came to rest
    hidden_share: Seen = None  # the same, a frame earlier
    crowded_share: Seen = None  # round it then, that was anything new or passing, of any size
    joined_share: Seen = None  # of that, what had only just come: a hand that let it go stays where it was
    arm_there_share: Seen = None  # round its place, that an arm covered before it set out, or does now
    withdrawn_cards: Seen = None  # of what was near it then, and has gone since
    border_gap_mm: Seen = None  # to the picture's border, beyond which a hand may have held it
    start_likeness: Seen = None  # to the print of the card that left the start
    origin_likeness: Seen = None  # to the print of another card, whose place is now empty
    other_landings: Seen = None  # things of a card's size that have come meanwhile
    unread_landings: Seen = None  # the same, for a card that was not seen to land

    @property
    def has_start(self) -> bool:
        return self.crosswise_cards is not None

    @property
    def has_landing(self) -> bool:
        return self.crowded_share is not None

    @property
    def is_in_hand(self) -> bool:
        """As it came to rest."""
        return self.hand_gap_mm is not None and self.hand_gap_mm < HOLDING_MM

    @property
    def is_crowded(self) -> bool:
        return (self.crowded_share or 0) > CROWDED_SHARE

    @property
    def is_escorted(self) -> bool:
        """By a hand, or by what may be one."""
        return self.is_in_hand or self.is_crowded

    @property
    def is_at_border(self) -> bool:
        """A hand that the picture leaves out may have held it."""
        return self.border_gap_mm is not None and self.border_gap_mm < FINGER_MM

    @property
    def may_be_lowered(self) -> bool:
        """A hand that lowers a card keeps to the course of a fall in slow motion."""
        hand_came_along = self.way_hand_gap_mm is not None and self.way_hand_gap_mm < HOLDING_MM
        return hand_came_along and (self.slowness or 1) > 1

    def __or__(self, other: "Features") -> "Features":
        """With all that the other has seen."""
        return replace(self, **{name: value for name, value in other.to_json().items() if value is not None})

    def to_json(self) -> dict[str, Seen]:
        values = ((name, getattr(self, name)) for name in self.__slots__)
        return {name: None if value is None else round(float(value), 3) for name, value in values}
