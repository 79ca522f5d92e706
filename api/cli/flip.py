"""The `flip` command."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.cli.batch import OnProgress, run_batch
from api.cli.options import DataDirOption, JobsOption, OutOption
from api.cli.out_folder import OutFolder
from api.cli.output import JsonOption, Report, describe
from api.cli.recordings import Recordings, StoreOption, save_evidence, usable_history, verdict_lines
from api.store.errors import StoreError
from referee.dexterity.flip import Flipped

if TYPE_CHECKING:
    from api.service.judging.judged_flip import JudgedFlip


def flip(
    files: Recordings,
    card: Annotated[
        Flipped, typer.Option(help="Chaos Orb or Falling Star.", case_sensitive=False)
    ] = Flipped.ORB,
    out: OutOption = None,
    store: StoreOption = False,
    data_dir: DataDirOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge every Chaos Orb or Falling Star flip in each recording."""
    history_dir = usable_history(data_dir) if store else None
    task = FlipFile(card, OutFolder.prepare(out, files), history_dir)
    run_batch(task, files, doing="Judging", jobs=jobs, as_json=as_json)


@dataclass(frozen=True, slots=True)
class FlipFile:
    card: Flipped
    out: OutFolder | None
    history_dir: Path | None

    def __call__(self, file: str, on_progress: OnProgress) -> Report:
        from api.service.judging.flip_recording import judge_flips

        flips: list[dict[str, Any]] = []
        unsaved: list[str] = []

        def keep(judged: JudgedFlip) -> None:
            flips.append(judged.verdict.to_json())
            # A full disk must not cost the verdict, so these failures are only warnings.
            try:
                self._store(judged, flips[-1])
            except StoreError as error:
                unsaved.append(f"Flip {len(flips)} was not stored: {error}.")
            try:
                if self.out:
                    save_evidence(judged, self.out.path(file, f"flip-{len(flips)}.jpg"), flips[-1])
            except OSError as error:
                unsaved.append(f"The evidence for flip {len(flips)} was not saved: {describe(error)}.")

        report = judge_flips(Path(file), self.card, on_judged=keep, on_progress=on_progress)
        warnings = [*report.warnings, *unsaved]
        lines = verdict_lines(flips) or [f"No flip: {report.hint}"]
        return Report(
            {"flips": flips, "warnings": warnings, "hint": report.hint},
            lines + [f"Warning: {warning}" for warning in warnings],
        )

    def _store(self, judged: JudgedFlip, fields: dict[str, Any]) -> None:
        if self.history_dir is None:
            return
        from api.service.flips.archive import store_flip
        from api.service.verdicts.archive import store_videos
        from api.store.records import Source
        from api.store.store import Store

        with Store(self.history_dir) as store:
            fields["id"] = store_flip(store, judged, Source.REPLAY).id
            store_videos(store, fields["id"], judged)
