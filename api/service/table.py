"""Everything that one server offers, joined up."""

from typing import Self

from api.service.cameras import Programme
from api.service.catalogue import Catalogue
from api.service.contortionists import Contortionists
from api.service.events import Events
from api.service.game import Game, GameView
from api.service.live_jumps import LiveJumps
from api.service.live_table import LiveTable
from api.service.pairing import Pairing
from api.service.pipeline import Pipeline
from api.service.players_calls import PlayersCalls
from api.service.taps import Taps
from api.service.uploads import UploadLimits, Uploads
from api.service.verdicts import Verdicts
from api.store.store import Store


class Table:
    """Claims the store. Its threads run inside a `with` block."""

    def __init__(
        self,
        store: Store,
        pipeline: Pipeline,
        catalogue: Catalogue,
        programme: Programme | None = None,
        token: str | None = None,
        upload_limits: UploadLimits | None = None,
    ) -> None:
        store.claim()
        self._store = store
        self.catalogue = catalogue
        self.pairing = Pairing(store, token)
        self.events = Events()
        self.game = Game(store, self.events)
        self.verdicts = Verdicts(store, self.events, self.game, pipeline)
        jumps = LiveJumps(store, self.verdicts)
        self.live = LiveTable(programme, store, self.events, jumps, pipeline)
        self.calls = PlayersCalls(store, self.live, jumps)
        self.uploads = Uploads(store, self.verdicts, pipeline, upload_limits or UploadLimits())
        self.contortionists = Contortionists(store.contortionists, self.events)
        self.taps = Taps(store, self.live, self.verdicts, self.contortionists, pipeline)

    def __enter__(self) -> Self:
        self.live.start()
        self.uploads.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.uploads.stop()
        self.live.stop()

    def new_game(self) -> GameView:
        self._store.history.start_game()
        self.game.tell_phones()
        self.contortionists.tell_phones()
        return self.game.view()

    def renew_token(self) -> None:
        """Every phone must pair again, those that are listening now included."""
        self.pairing.renew()
        self.events.hang_up()
