"""The `judge` command."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.cli.batch import OnProgress, run_batch
from api.cli.options import DataDirOption, JobsOption, ModelsOption, OutOption
from api.cli.out_folder import OutFolder, write_whole
from api.cli.output import JsonOption, Report, describe, note
from api.cli.recordings import Recordings, StoreOption, clock, save_evidence, usable_history, verdict_lines
from api.store.errors import StoreError

if TYPE_CHECKING:
    from api.service.judging.considered import Considered
    from api.service.judging.judged import Judged
    from vision.detect.hands.finder import HandFinder


def judge(
    files: Recordings,
    out: OutOption = None,
    store: StoreOption = False,
    data_dir: DataDirOption = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Take the hand and the flight as legal unless a foul is seen.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also tell what was considered, and why it was no attempt.")
    ] = False,
    jobs: JobsOption = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge every jump in each recording."""
    history_dir = usable_history(data_dir) if store else None
    task = JudgeFile(OutFolder.prepare(out, files), history_dir, trust, models, explain)
    if len(files) > 1:
        fetch_weights_once(models)
    run_batch(task, files, doing="Judging", jobs=jobs, as_json=as_json)


@dataclass(frozen=True, slots=True)
class JudgeFile:
    out: OutFolder | None
    history_dir: Path | None
    trusting: bool
    models: Path | None
    explaining: bool = False

    def __call__(self, file: str, on_progress: OnProgress) -> Report:
        from api.service.judging.table_judge import judge_recording

        attempts: list[dict[str, Any]] = []
        considered: list[dict[str, Any]] = []
        unsaved: list[str] = []

        def keep(judged: Judged) -> None:
            attempts.append(judged.verdict.to_json())
            # A full disk must not cost the verdict, so these failures are only warnings.
            try:
                self._store(judged, attempts[-1])
            except StoreError as error:
                unsaved.append(f"Jump {len(attempts)} was not stored: {error}.")
            try:
                if self.out:
                    save_evidence(judged, self.out.path(file, f"jump-{len(attempts)}.jpg"), attempts[-1])
            except OSError as error:
                unsaved.append(f"The evidence for jump {len(attempts)} was not saved: {describe(error)}.")

        def explain(moment: Considered) -> None:
            considered.append({"at_s": moment.at_s, "reason": moment.reason, "summary": moment.summary})
            try:
                self._draw(moment, considered[-1], file, len(considered))
            except OSError as error:
                unsaved.append(f"The picture at {clock(moment.at_s)} was not saved: {describe(error)}.")

        hands = _hand_finder(self.models)
        report = judge_recording(
            Path(file),
            hands,
            trusting=self.trusting,
            on_progress=on_progress,
            on_judged=keep,
            on_considered=explain if self.explaining else None,
        )
        warnings = [*report.warnings, *unsaved]
        if attempts and hands.unavailable_reason:
            warnings.append(f"The hand was not checked: {hands.unavailable_reason}.")
        fields = {"attempts": attempts, "warnings": warnings, "hint": report.hint}
        if self.explaining:
            fields["considered"] = considered
        return Report(
            fields, _for_people(attempts, considered if self.explaining else None, warnings, report.hint)
        )

    def _store(self, judged: Judged, fields: dict[str, Any]) -> None:
        if self.history_dir is None:
            return
        from api.service.verdicts.archive import store_judged
        from api.store.store import Store

        with Store(self.history_dir) as store:
            fields["id"] = store_judged(store, judged).id

    def _draw(self, moment: Considered, fields: dict[str, Any], file: str, number: int) -> None:
        if self.out is None:
            return
        picture = self.out.path(file, f"considered-{number}.jpg")
        write_whole(picture, moment.picture_jpeg())
        fields["picture"] = str(picture)


def fetch_weights_once(models: Path | None) -> None:
    """Otherwise, on first use, every worker would download them."""
    from vision.detect.hands.weights import WeightsError, load_weights

    with suppress(WeightsError):  # each file that needed them says so
        load_weights(models, announce=note)


@cache
def _hand_finder(models: Path | None) -> HandFinder:
    from vision.detect.hands.finder import HandFinder

    return HandFinder(models)


def _for_people(
    attempts: list[dict[str, Any]],
    considered: list[dict[str, Any]] | None,
    warnings: list[str],
    hint: str | None,
) -> list[str]:
    lines = verdict_lines(attempts) or [f"No jump: {hint}"]
    if considered is not None:
        lines += _explanation(considered)
    return lines + [f"Warning: {warning}" for warning in warnings]


def _explanation(considered: list[dict[str, Any]]) -> list[str]:
    lines = [] if considered else ["Nothing else was considered."]
    for moment in considered:
        lines.append(f"Considered at {clock(moment['at_s'])} ({moment['reason']}): {moment['summary']}")
        if "picture" in moment:
            lines.append(f"Saved {moment['picture']}")
    return lines
