"""Servers at which the sample flip is made, with the real judge, and flips that are only stored."""

import json

from api.service.judging.pipeline import Pipeline
from api.service.live.cameras import Playlist
from api.store.flips import FlipRecord
from api.store.records import Source
from referee.dexterity.flip import Flip, Permanent
from tests import scripted
from tests.media import CLIPS
from tests.serving import ThreadServer

ORB_CLIP = CLIPS / "orb-flip.mp4"
ORB_TRUTH = json.loads(ORB_CLIP.with_suffix(".json").read_text(encoding="utf-8"))
UNTOUCHED_AT, BARE_AT = (588 / 1280, 568 / 720), (0.15, 0.8)  # on its live view


class HandlessPipeline(Pipeline):
    def hand_finder(self):
        return scripted.NoHands()


def flipping_table(data_dir, **playing):
    playlist = Playlist((str(ORB_CLIP),), recorded=True, interval_s=0.5, **playing)
    return ThreadServer(data_dir, pipeline=HandlessPipeline(), playlist=playlist)


def stored_flip(server, *gaps_mm):
    """Its permanents lie side by side across the picture."""
    permanents = tuple(Permanent(number, (), gap_mm, 1.0) for number, gap_mm in enumerate(gaps_mm, 1))
    sides = [(number / len(gaps_mm), (number + 1) / len(gaps_mm)) for number in range(len(gaps_mm))]
    outlines = tuple(((left, 0.0), (right, 0.0), (right, 1.0), (left, 1.0)) for left, right in sides)
    record = FlipRecord(Flip(permanents), outlines, Source.LIVE, server.store.history.current_game())
    server.store.flips.add(record, scripted.jpeg(scripted.picture()))
    return server.table.flips.announce(record.id).model_dump(mode="json")
