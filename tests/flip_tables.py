"""Servers at which the sample flip is made, with the real judge, and flips that are only stored."""

import json

from api.service.calls.archive import new_record, store_call
from api.service.judging.pipeline import Pipeline
from api.service.live.cameras import Playlist
from api.store.records import Source
from tests import scripted
from tests.media import CLIPS
from tests.named_tables import scans_from_clip
from tests.serving import ThreadServer, wait_for

ORB_CLIP = CLIPS / "orb-flip.mp4"
ORB_TRUTH = json.loads(ORB_CLIP.with_suffix(".json").read_text(encoding="utf-8"))
UNTOUCHED_AT, BARE_AT = (588 / 1280, 568 / 720), (0.15, 0.8)  # on its live view


class HandlessPipeline(Pipeline):
    def hand_finder(self):
        return scripted.NoHands()


def flipping_table(data_dir, **playing):
    playlist = Playlist((str(ORB_CLIP),), recorded=True, interval_s=0.5, **playing)
    return ThreadServer(data_dir, pipeline=HandlessPipeline(), playlist=playlist)


def touched_scans():
    """Of the two cards on which the Orb will land."""
    return scans_from_clip(ORB_CLIP.name, 0, *map(tuple, ORB_TRUTH["touched_px"]))


def play_once(server, clip, *, is_flip=False):
    """Its last picture stays in the live view."""
    flips = (str(clip),) if is_flip else ()
    server.table.live.switch(Playlist((str(clip),), recorded=True, repeats=False, flips=flips), paused=False)
    wait_for(lambda: server.table.live._view._frozen, "the last frame to be judged")


def stored_flip(server, *gaps_mm):
    """Its permanents lie side by side across the picture."""
    judged = scripted.Judged(scripted.flip(gaps_mm), has_footage=False)
    store_call(server.store, judged, record := new_record(server.store, judged, Source.LIVE))
    return server.table.calls.announce(record.id).model_dump(mode="json")
