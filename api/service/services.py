"""Everything that one server offers, joined up."""

from dataclasses import replace
from typing import Self

from api.service.calls.calls import Calls
from api.service.calls.questions import Questions
from api.service.calls.replays import Replays
from api.service.events import Events
from api.service.game.contortionists import Contortionists
from api.service.game.game import Game, GameView
from api.service.game.series import Series
from api.service.judging.pipeline import Pipeline
from api.service.live.camera_choice import CameraChoice
from api.service.live.cameras import CameraWish
from api.service.live.flip_watch import AwaitedFlip
from api.service.live.followed_tokens import FollowedTokens
from api.service.live.live_calls import LiveCalls
from api.service.live.live_table import LiveTable
from api.service.live.phones import Phones
from api.service.live.players_calls import PlayersCalls
from api.service.names.card_taps import CardTaps
from api.service.names.decks import Decks
from api.service.rules.catalogue import Catalogue
from api.service.rules.showing import stop_showing
from api.service.taps import Taps
from api.service.uploads.uploads import UploadLimits, Uploads
from api.store.camera_memory import CameraMemory
from api.store.decks import DeckStore
from api.store.store import Store


class Services:
    """Claims the store. Its threads run inside a `with` block."""

    def __init__(
        self,
        store: Store,
        pipeline: Pipeline,
        catalogue: Catalogue,
        camera: CameraWish,
        upload_limits: UploadLimits | None = None,
    ) -> None:
        store.claim()
        pipeline = replace(pipeline, pictures=replace(pipeline.pictures, data_dir=store.folder))
        self._store = store
        self.catalogue = catalogue
        self.events = Events()
        self.game = Game(store, self.events)
        self.calls = Calls(store, self.events, pipeline, self._follow_calls)
        self.replays = Replays(store, self.calls)
        self.awaited = AwaitedFlip(store.players, self.events, Series(store, self.events))
        self.questions = Questions(store, self.events, self.calls, self.awaited.came)
        live_calls = LiveCalls(store, self.calls, self.questions, self.awaited)
        phones = Phones()
        self.live = LiveTable(store, self.events, live_calls, pipeline, phones, camera.crop)
        self.cameras = CameraChoice(camera, CameraMemory(store.folder, store.scratch), self.live, phones)
        self.players_calls = PlayersCalls(store, self.live, live_calls)
        self.uploads = Uploads(store, self.calls, self.questions, pipeline, upload_limits or UploadLimits())
        self.contortionists = Contortionists(store, self.events)
        self.taps = Taps(store, self.uploads, self.live, self.calls, self.contortionists, pipeline)
        self.followed = FollowedTokens(self.live, self.contortionists, pipeline)
        self.decks = Decks(DeckStore(store.folder), self.events, catalogue, pipeline)
        self.card_taps = CardTaps(self.live, self.calls, self.questions, self.decks, pipeline)
        self.game.players.on_renamed = self._follow_name

    def __enter__(self) -> Self:
        self.decks.start()
        self.live.start()
        self.uploads.start()
        self.followed.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.decks.stop()
        self.followed.stop()
        self.uploads.stop()
        self.live.stop()
        self.awaited.end()
        self.questions.stop()

    def new_game(self) -> GameView:
        self._store.history.start_game()
        self.awaited.end()
        stop_showing(self.events)
        self._follow_calls()
        self.contortionists.tell_phones()
        return self.game.view()

    def _follow_name(self, old: str, new: str | None) -> None:
        self.contortionists.follow_name(old, new)
        self.questions.follow_name(old, new)
        self.awaited.tell_phones()
        self._follow_calls()

    def _follow_calls(self) -> None:
        self.game.tell_phones()
        self.awaited.follow_series()
