"""The table's record of its Contortionists, shared by every phone."""

import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from api.service.errors import ConflictError, NotFoundError, StaleError
from api.service.events import Events
from api.store.players import is_same_name
from api.store.records import ContortionistRecord
from api.store.store import Store
from referee.dexterity.contortionist import MOST_FOLDS, Contortionist, Material, cards_drawn, reckon

MAX_TOKENS = 100  # more than a table holds, and few enough to send whole with every change
UNDO_DEPTH = MOST_FOLDS

Edit = Callable[[ContortionistRecord], ContortionistRecord]
Following = Literal["in_sight", "out_of_sight", "unsure", "too_small", "lost"]


class ContortionistView(BaseModel):
    id: str
    revision: int = Field(description="One more with each change.")
    owner: str
    owner_id: str | None = Field(description="Null if the owner is none of the table's players.")
    made_of: Material
    folds: int
    counters: int
    power: str = Field(description="A fraction in lowest terms, such as 1/2.")
    toughness: str
    size: str = Field(description="Power and toughness as a player writes them, such as ½/½.")
    whole: bool
    can_fold: bool
    can_undo: bool
    draw: int = Field(description="The cards drawn if Octo Opus is sacrificed and this token is chosen.")
    camera_folds: int | None = Field(description="A camera's count that disagrees with `folds`.")
    following: Following | None = Field(
        description="How the live camera fares, if it was asked to follow it."
    )
    folded_to: str | None = Field(description="Its size by `camera_folds`, if it was seen to be folded.")


class ContortionistList(BaseModel):
    items: list[ContortionistView]
    last_removed: ContortionistView | None = Field(description="It can be put back, until a new game.")


class Sacrifice(BaseModel):
    draw: int
    summary: str
    rulings: list[str]


class Contortionists:
    """A change that is given `seen`, the revision that its player saw, is refused if there is a newer."""

    def __init__(self, store: Store, events: Events) -> None:
        self._store = store.contortionists
        self._players = store.players
        self._events = events
        self._lock = threading.RLock()
        self._following: dict[str, Following] = {}  # not stored: it ends with the camera's run
        self.tell_phones()

    def all(self) -> ContortionistList:
        records = self._store.all()
        removals = {record.removed_at: record for record in records if record.removed_at}
        return ContortionistList(
            items=[self._view(record) for record in records if not record.removed_at],
            last_removed=self._view(removals[max(removals)]) if removals else None,
        )

    def get(self, token_id: str) -> ContortionistView:
        return self._view(self._record(token_id))

    def add(self, owner: str, made_of: Material) -> ContortionistView:
        with self._lock:
            self._check_room()
            return self._save(ContortionistRecord(owner, made_of))  # H8: it starts flat

    def remove(self, token_id: str, seen: int | None = None) -> None:
        self._change(token_id, lambda record: replace(record, removed_at=datetime.now(UTC)), seen)

    def put_back(self, token_id: str) -> ContortionistView:
        with self._lock:
            record = self._record(token_id, removed_too=True)
            if record.removed_at:
                self._check_room()
            return self._save(replace(record, removed_at=None))

    def edit(
        self,
        token_id: str,
        owner: str | None,
        made_of: Material | None,
        counters: int | None,
        seen: int | None = None,
    ) -> ContortionistView:
        return self._change(
            token_id,
            lambda record: replace(
                record,
                owner=record.owner if owner is None else owner,
                made_of=made_of or record.made_of,
                counters=record.counters if counters is None else counters,
            ),
            seen,
        )

    def fold(self, token_id: str, seen: int | None = None) -> ContortionistView:
        return self._change(token_id, lambda record: _with_folds(record, record.folds + 1), seen)

    def undo(self, token_id: str, seen: int | None = None) -> ContortionistView:
        """Takes back a slip of the thumb. The rules themselves never unfold a token (H8)."""
        return self._change(token_id, _undone, seen)

    def follow_name(self, old: str, new: str | None) -> None:
        """A forgotten player's tokens stay on the table, under the name."""
        with self._lock:
            for record in self._store.all():
                if new and is_same_name(record.owner, old):
                    self._store.save(replace(record, owner=new))
            self.tell_phones()

    def compare(self, token_id: str, camera_folds: int) -> ContortionistView:
        """Note a camera's count if it disagrees with the record."""
        return self._change(token_id, lambda record: _with_count(record, camera_folds), None)

    def reject_reading(self, token_id: str, seen: int | None = None) -> ContortionistView:
        return self._change(token_id, lambda record: replace(record, camera_folds=None), seen)

    def notice_fold(self, token_id: str, folds: int) -> ContortionistView:
        """Ask the players, unless they have recorded it already."""
        return self._change(
            token_id,
            lambda record: replace(record, camera_folds=folds) if folds > record.folds else record,
            None,
        )

    def set_following(self, following: dict[str, Following]) -> None:
        with self._lock:
            if following != self._following:
                self._following = following
                self.tell_phones()

    def accept_reading(self, token_id: str, seen: int | None = None) -> ContortionistView:
        return self._change(token_id, _with_camera_folds, seen)

    def sacrifice_octo_opus(self, token_id: str | None) -> Sacrifice:
        """None is a player who controls no Contortionist (C7). The token stays on the table (C8)."""
        chosen = None if token_id is None else _token(self._record(token_id))
        reckoning = reckon([chosen] if chosen else [])
        rulings = [*reckoning.rulings, *(("C6", "C8") if chosen else ())]
        return Sacrifice(draw=cards_drawn(chosen), summary=reckoning.summary, rulings=sorted(rulings))

    def tell_phones(self) -> None:
        with self._lock:
            self._events.set_state("contortionists", self.all())

    def _record(self, token_id: str, *, removed_too: bool = False) -> ContortionistRecord:
        for record in self._store.all():
            if record.id == token_id and (removed_too or not record.removed_at):
                return record
        raise NotFoundError("that Contortionist is not on the table")

    def _check_room(self) -> None:
        if len(self.all().items) >= MAX_TOKENS:
            raise ConflictError(f"the table already has {MAX_TOKENS} Contortionists: remove one first")

    def _change(self, token_id: str, edit: Edit, seen: int | None) -> ContortionistView:
        with self._lock:
            before = self._record(token_id)
            if seen not in (None, before.revision):
                raise StaleError("this Contortionist has changed meanwhile", self._view(before))
            if (after := edit(before)) == before:
                return self._view(before)
            return self._save(replace(after, revision=before.revision + 1))

    def _save(self, record: ContortionistRecord) -> ContortionistView:
        view = self._view(record)  # first, because the rules may refuse such a token
        self._store.save(record)
        self.tell_phones()
        return view

    def _view(self, record: ContortionistRecord) -> ContortionistView:
        return _view_of(record, self._players.id_of(record.owner), self._following.get(record.id))


def _token(record: ContortionistRecord) -> Contortionist:
    return Contortionist(record.folds, record.made_of, record.counters)


def _with_folds(record: ContortionistRecord, folds: int) -> ContortionistRecord:
    earlier = (*record.earlier_folds, record.folds)[-UNDO_DEPTH:]
    return replace(record, folds=folds, earlier_folds=earlier, camera_folds=None)


def _with_count(record: ContortionistRecord, folds: int) -> ContortionistRecord:
    """An open question waits for its answer. Any whole card counts as no folds, so that disputes nothing."""
    is_asking = (record.camera_folds or 0) > record.folds
    if is_asking or folds == 0:
        return record
    return replace(record, camera_folds=None if folds == record.folds else folds)


def _with_camera_folds(record: ContortionistRecord) -> ContortionistRecord:
    if record.camera_folds is None:
        raise ConflictError("no camera reading disagrees with this Contortionist's record")
    return _with_folds(record, record.camera_folds)


def _undone(record: ContortionistRecord) -> ContortionistRecord:
    if not record.earlier_folds:
        raise ConflictError("this Contortionist has no fold to undo")
    *earlier, folds = record.earlier_folds
    return replace(record, folds=folds, earlier_folds=tuple(earlier), camera_folds=None)


def _view_of(
    record: ContortionistRecord, owner_id: str | None, following: Following | None
) -> ContortionistView:
    token, seen_folds = _token(record), record.camera_folds or 0
    asked = following and token.can_fold and seen_folds > record.folds
    return ContortionistView(
        id=record.id,
        revision=record.revision,
        owner=record.owner,
        owner_id=owner_id,
        made_of=record.made_of,
        folds=record.folds,
        counters=record.counters,
        power=str(token.size),
        toughness=str(token.size),
        size=token.size_in_words,
        whole=token.whole,
        can_fold=token.can_fold,
        can_undo=bool(record.earlier_folds),
        draw=cards_drawn(token),
        camera_folds=record.camera_folds,
        following=following,
        folded_to=replace(token, folds=seen_folds).size_in_words if asked else None,
    )
