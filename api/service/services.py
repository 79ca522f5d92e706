"""Everything that one server offers, joined up."""

from typing import Self

from api.service.events import Events
from api.service.flips.flips import Flips
from api.service.flips.live_flips import LiveFlips
from api.service.game.contortionists import Contortionists
from api.service.game.game import Game, GameView
from api.service.judging.pipeline import Pipeline
from api.service.live.camera_choice import CameraChoice
from api.service.live.cameras import CameraWish
from api.service.live.followed_tokens import FollowedTokens
from api.service.live.live_jumps import LiveJumps
from api.service.live.live_table import LiveTable
from api.service.live.phones import Phones
from api.service.live.players_calls import PlayersCalls
from api.service.rules.catalogue import Catalogue
from api.service.uploads.uploads import UploadLimits, Uploads
from api.service.verdicts.replays import Replays
from api.service.verdicts.taps import Taps
from api.service.verdicts.verdicts import Verdicts
from api.store.camera_memory import CameraMemory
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
        self._store = store
        self.catalogue = catalogue
        self.events = Events()
        self.game = Game(store, self.events)
        self.verdicts = Verdicts(store, self.events, self.game, pipeline)
        self.replays = Replays(store, self.verdicts)
        jumps = LiveJumps(store, self.verdicts)
        phones = Phones()
        self.live = LiveTable(store, self.events, jumps, pipeline, phones)
        self.cameras = CameraChoice(camera, CameraMemory(store.folder, store.scratch), self.live, phones)
        self.calls = PlayersCalls(store, self.live, jumps)
        self.flips = Flips(store, self.events, self.game.players)
        self.live_flips = LiveFlips(store, self.events, self.flips, self.live, jumps.replays)
        self.uploads = Uploads(store, self.verdicts, self.flips, pipeline, upload_limits or UploadLimits())
        self.contortionists = Contortionists(store.contortionists, self.events)
        self.taps = Taps(store, self.live, self.verdicts, self.contortionists, pipeline)
        self.followed = FollowedTokens(self.live, self.contortionists, pipeline)

    def __enter__(self) -> Self:
        self.live.start()
        self.uploads.start()
        self.followed.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.followed.stop()
        self.uploads.stop()
        self.live.stop()

    def new_game(self) -> GameView:
        self._store.history.start_game()
        self.live_flips.stop_expecting()
        self.game.tell_phones()
        self.contortionists.tell_phones()
        return self.game.view()
