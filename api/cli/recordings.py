"""One recording at the command line: its calls and questions, what is saved, and the lines for people."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from api.cli.batch import OnProgress
from api.cli.out_folder import OutFolder, write_whole
from api.cli.output import Report, describe
from api.service.scans.pictures import Pictures
from api.store.errors import StoreError
from referee.dexterity.calls import Kind, question_about, verdict_on
from referee.dexterity.thrown_cards import Flipped

if TYPE_CHECKING:
    from api.service.calls.archive import OneVideo
    from api.service.judging.considered import Considered
    from api.service.judging.judged import Judged
    from vision.detect.hands.finder import HandFinder
    from vision.video.crop import Crop

LISTED_UNDER = {Kind.JUMP: "attempts", Kind.FLIP: "flips"}

Fields = dict[str, Any]


@dataclass(frozen=True, slots=True)
class JudgeFile:
    card: Flipped | None  # None is Devil
    out: OutFolder | None
    history_dir: Path | None
    models: Path | None
    trusting: bool = False
    explaining: bool = False
    pictures: Pictures = field(default_factory=Pictures)
    crop: Crop | None = None

    def __call__(self, file: str, on_progress: OnProgress) -> Report:
        from api.service.judging.recordings import judge_recording
        from api.service.scans.library import library_of

        library = library_of(self.pictures)
        library.refresh()
        found, hands = _Found(self, file), _hand_finder(self.models)
        report = judge_recording(
            Path(file),
            hands,
            self.card,
            trusting=self.trusting,
            on_progress=on_progress,
            on_judged=found.keep,
            on_considered=found.explain if self.explaining else None,
            library=library,
            crop=self.crop,
        )
        warnings = [*report.warnings, *found.warnings, *(found.stored.warnings if found.stored else ())]
        if (found.calls or found.questions) and hands.unavailable_reason:
            warnings.append(f"The hand was not checked: {hands.unavailable_reason}.")
        fields = {
            LISTED_UNDER[found.kind]: found.calls,
            "questions": found.questions,
            "warnings": warnings,
            "hint": report.hint,
        }
        lines = list(found.lines or [f"No {found.kind}: {report.hint}"])
        if self.explaining:
            fields["considered"] = found.considered
            lines += _explanation(found.considered)
        return Report(fields, lines + [f"Warning: {warning}" for warning in warnings])


class _Found:
    """A full disk must not cost a verdict, so what cannot be saved is only a warning."""

    def __init__(self, task: JudgeFile, file: str) -> None:
        self.kind = Kind.FLIP if task.card else Kind.JUMP
        self.calls: list[Fields] = []
        self.questions: list[Fields] = []
        self.considered: list[Fields] = []
        self.lines: list[str] = []
        self.warnings: list[str] = []
        self.stored: OneVideo | None = None
        self._stored_replay: Path | None = None
        self._task = task
        self._file = file

    def keep(self, judged: Judged) -> None:
        verdict, self._stored_replay = verdict_on(judged.measurement), None
        if judged.in_doubt:
            self.questions.append(fields := question_about(judged.measurement))
            name, sentence = (
                f"question {len(self.questions)}",
                f"{fields['summary']} If so: {verdict.summary}",
            )
        else:
            self.calls.append(fields := verdict.to_json())
            name, sentence = f"{self.kind} {len(self.calls)}", verdict.summary
            with self._or_warn(f"{name.capitalize()} was not stored"):
                self._store(judged, fields)
        with self._or_warn(f"The evidence for {name} was not saved"):
            self._save(judged, name, fields)
        self.lines.append(
            sentence if verdict.launch_s is None else f"At {clock(verdict.launch_s)}: {sentence}"
        )
        if saved := [fields[part] for part in ("evidence", "replay") if part in fields]:
            self.lines.append(f"Saved {' and '.join(saved)}")

    def explain(self, moment: Considered) -> None:
        self.considered.append({"at_s": moment.at_s, "reason": moment.reason, "summary": moment.summary})
        if out := self._task.out:
            with self._or_warn(f"The picture at {clock(moment.at_s)} was not saved"):
                picture = out.path(self._file, f"considered-{len(self.considered)}.jpg")
                write_whole(picture, moment.picture_jpeg())
                self.considered[-1]["picture"] = str(picture)

    def _store(self, judged: Judged, fields: Fields) -> None:
        if self._task.history_dir is None:
            return
        from api.service.calls.archive import OneVideo, store_videos
        from api.store.evidence import Part
        from api.store.records import Source
        from api.store.store import Store

        self.stored = self.stored or OneVideo(Source.REPLAY)
        with Store(self._task.history_dir) as store:
            fields["id"] = self.stored.keep(store, judged)[0].id
            store_videos(store, fields["id"], judged)
            self._stored_replay = store.evidence.path(fields["id"], Part.REPLAY)

    def _save(self, judged: Judged, name: str, fields: Fields) -> None:
        """The replay goes beside the picture. `fields` gains each path as its file is saved."""
        if (out := self._task.out) is None:
            return
        picture = out.path(self._file, f"{name.replace(' ', '-')}.jpg")
        write_whole(picture, judged.evidence_jpeg(with_outcome=not judged.in_doubt))
        fields["evidence"] = str(picture)
        if judged.has_footage:
            replay = picture.with_suffix(".mp4")
            if self._stored_replay and self._stored_replay.exists():
                write_whole(replay, self._stored_replay.read_bytes())
            else:
                judged.write_replay(replay)
            fields["replay"] = str(replay)

    @contextmanager
    def _or_warn(self, loss: str) -> Iterator[None]:
        try:
            yield
        except (OSError, StoreError) as error:
            self.warnings.append(f"{loss}: {describe(error) if isinstance(error, OSError) else error}.")


def clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s, 1), 60)
    return f"{minutes:.0f}:{seconds:04.1f}"


@cache
def _hand_finder(models: Path | None) -> HandFinder:
    from vision.detect.hands.finder import HandFinder

    return HandFinder(models)


def _explanation(considered: list[Fields]) -> list[str]:
    lines = [] if considered else ["Nothing else was considered."]
    for moment in considered:
        lines.append(f"Considered at {clock(moment['at_s'])} ({moment['reason']}): {moment['summary']}")
        if "picture" in moment:
            lines.append(f"Saved {moment['picture']}")
    return lines
