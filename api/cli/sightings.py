"""The `cards` and `hands` commands: what the camera pipeline sees in a picture."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.cli.batch import OnProgress, run_batch
from api.cli.judge import fetch_weights_once
from api.cli.options import DataDirOption, JobsOption, ModelsOption, OutOption, PicturesOption, pictures_in
from api.cli.out_folder import OutFolder, write_whole
from api.cli.output import FileError, JsonOption, Report
from api.service.scans.pictures import Pictures
from referee.wording import counted

if TYPE_CHECKING:
    from vision.pictures import Picture, Pixels

Images = Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Photos: JPEG, PNG, HEIC or WebP.")]


def cards(
    images: Images,
    out: OutOption = None,
    pictures: PicturesOption = None,
    data_dir: DataDirOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the cards in each picture, and give their outer corners and, with scans, their names."""
    task = FindCards(OutFolder.prepare(out, images), pictures_in(pictures, data_dir))
    run_batch(task, images, doing="Finding cards", jobs=jobs, as_json=as_json)


def hands(
    images: Images,
    out: OutOption = None,
    jobs: JobsOption = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the hands in each picture, bare or gloved."""
    task = FindHands(OutFolder.prepare(out, images), models)
    if len(images) > 1:
        fetch_weights_once(models)
    run_batch(task, images, doing="Finding hands", jobs=jobs, as_json=as_json)


@dataclass(frozen=True, slots=True)
class FindCards:
    out: OutFolder | None
    pictures: Pictures

    def __call__(self, file: str, _: OnProgress) -> Report:
        from api.service.scans.library import library_of
        from vision.detect.cards.finder import find_cards
        from vision.detect.cards.patches import Pyramid
        from vision.video.photo import load_photo

        photo = load_photo(file)
        outlines = [card.corners_px for card in find_cards(photo.picture)]
        corners = [photo.to_original(outline).round(2).tolist() for outline in outlines]
        fields: dict[str, Any] = {"cards": [{"corners": each} for each in corners]}
        lines = [counted(len(corners), "card"), *map(_points, corners)]
        library = library_of(self.pictures)
        if (pool := library.pool or library.refresh()) or self.pictures.folder:
            pyramid = Pyramid(photo.picture)
            for index, outline in enumerate(outlines):
                match = pool.match(pyramid, outline)
                fields["cards"][index]["name"] = match and match.scan.name
                lines[index + 1] += f" {match.scan.name}" if match else ""
        if self.out:
            lines.append(_draw(photo.picture, outlines, self.out.path(file, "cards.jpg")))
        return Report(fields, lines)


@dataclass(frozen=True, slots=True)
class FindHands:
    out: OutFolder | None
    models: Path | None

    def __call__(self, file: str, _: OnProgress) -> Report:
        import numpy as np

        from vision.detect.hands.finder import HandFinder
        from vision.video.photo import load_photo

        photo = load_photo(file)
        with HandFinder(self.models) as finder:
            found = finder.find(photo.picture)
        if finder.unavailable_reason:
            raise FileError(finder.unavailable_reason)
        last_px = np.array(photo.picture.shape[1::-1]) - 1  # a hand may reach out of the picture
        boxes = [np.reshape(hand.box, (2, 2)).clip(0, last_px) for hand in found]
        shown = [photo.to_original(box).round(1) for box in boxes]
        fields = {"hands": [{"box": box.ravel().tolist()} for box in shown]}
        lines = [counted(len(found), "hand"), *(_points(box.tolist()) for box in shown)]
        if self.out:
            outlines = [np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]) for (x0, y0), (x1, y1) in boxes]
            lines.append(_draw(photo.picture, outlines, self.out.path(file, "hands.jpg")))
        return Report(fields, lines)


def _points(points_px: list[list[float]]) -> str:
    return " ".join(f"({x:.1f}, {y:.1f})" for x, y in points_px)


def _draw(picture: Picture, outlines_px: list[Pixels], path: Path) -> str:
    import cv2

    from vision.drawing.overlay import draw_outlines

    # Not imwrite, which fails on Windows where the name is not ASCII.
    write_whole(path, cv2.imencode(".jpg", draw_outlines(picture, outlines_px))[1].tobytes())
    return f"Saved {path}"
