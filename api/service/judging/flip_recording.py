"""Judging every flip in a recording. To ask for that is to say that a flip has been made (H9)."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from api.service.judging.judged_flip import JudgedFlip, judge_flip
from api.service.judging.table_judge import PROGRESS_EVERY_S, RecordingReport
from referee.dexterity.flip import Flipped
from vision.games.flip.spotter import flips_in
from vision.table.tracker import TableTracker
from vision.video.frame import Frame
from vision.video.recording import MAX_DURATION_S, Recording

NO_CARDS = "No card was found. Film from nearer or in more light, with the permanents wholly in the picture."
NO_FALL = (
    "No card was seen to fall and come to rest in the picture. Start filming before the flip, with room "
    "round the cards, and go on for a second after it."
)


def judge_flips(
    path: Path,
    card: Flipped = Flipped.ORB,
    *,
    on_judged: Callable[[JudgedFlip], None],
    on_progress: Callable[[float], None] = lambda _: None,
    max_duration_s: float = MAX_DURATION_S,
) -> RecordingReport:
    """Hands each flip over as it is judged, so that its footage can be let go. Raises SourceError."""
    saw_flip = saw_cards = False
    with Recording(path, max_duration_s) as recording:
        reported = _reporting(recording, recording.duration_s, on_progress)
        for _, frames in groupby(reported, attrgetter("size_px")):  # a picture that turns is a new view
            tracker = TableTracker()
            for measured in flips_in(frames, tracker):
                saw_flip = True
                on_judged(judge_flip(measured, card))
            saw_cards |= tracker.model is not None
        return RecordingReport(recording.warnings, None if saw_flip else NO_FALL if saw_cards else NO_CARDS)


def _reporting(
    frames: Iterable[Frame], duration_s: float | None, on_progress: Callable[[float], None]
) -> Iterator[Frame]:
    reported_s = 0.0
    for frame in frames:
        yield frame
        if duration_s and frame.time_s - reported_s >= PROGRESS_EVERY_S:
            reported_s = frame.time_s
            on_progress(min(frame.time_s / duration_s, 1.0))
