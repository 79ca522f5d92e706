"""The `serve` and `demo` commands."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import CropOption, DataDirOption, ModelsOption, PicturesOption, pictures_in
from api.cli.output import fail
from api.service.live.cameras import CameraWish, Playlist

DEFAULT_PORT = 8420
EVERY_ADDRESS = "0.0.0.0"
NO_CAMERA = "none"
DEMO_INTERVAL_S = 10.0  # time to read the verdict and watch the replay

HostOption = Annotated[
    str, typer.Option(metavar="ADDRESS", help="The address to listen on.", show_default="all addresses")
]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 picks a free one.")]
TokenOption = Annotated[
    str | None,
    typer.Option(
        envvar="TABLE_REFEREE_TOKEN", help="The token that lets a phone in, instead of a random one."
    ),
]


def serve(
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE",
            help="A camera's number, a stream's URL, a video file, or `none`.",
            show_default="the one last chosen on the page, or the first",
        ),
    ] = None,
    host: HostOption = EVERY_ADDRESS,
    port: PortOption = DEFAULT_PORT,
    https_port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            help="The port for a phone that films, opened from the start.",
            show_default="a free one, once a phone is chosen",
        ),
    ] = None,
    data_dir: DataDirOption = None,
    token: TokenOption = None,
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Renew the saved token, so that every phone must pair again.")
    ] = False,
    show_link: Annotated[
        bool, typer.Option("--show-link", help="Print the pairing link and QR code even into a file or pipe.")
    ] = False,
    catalogue: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of more cards.")] = None,
    pictures: PicturesOption = None,
    crop: CropOption = None,
    models: ModelsOption = None,
) -> None:
    """Referee a live table, with the verdict on everyone's phone."""
    from api.cli.serving import Venue, run_table
    from api.service.judging.pipeline import Pipeline
    from api.store.data_dir import default_data_dir

    if token is not None and new_token:
        fail("--new-token renews the saved token, and cannot be used with one that you give", status=2)
    venue = Venue(
        host, port, data_dir or default_data_dir(), token, new_token, show_link, catalogue, https_port
    )
    run_table(
        venue, Pipeline(models, pictures_in(pictures, data_dir, catalogue)), replace(_wish(camera), crop=crop)
    )


def demo(
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Print the verdicts and exit.")] = False,
    host: HostOption = EVERY_ADDRESS,
    port: PortOption = DEFAULT_PORT,
    token: TokenOption = None,
    data_dir: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", file_okay=False, help="Keep the demo's history here, instead of dropping it."
        ),
    ] = None,
    models: ModelsOption = None,
) -> None:
    """Try it without a camera: four sample jumps, a flip and a fold play as if live."""
    from api.cli.demo_clips import demo_clips, flip_clip, fold_clip
    from api.cli.demo_fold import DemoFold, question_in
    from api.service.judging.pipeline import Pipeline

    clips, orb, fold = [str(clip) for clip in demo_clips()], str(flip_clip()), fold_clip()
    if no_serve:
        from api.cli.judge import flip, judge

        judge(clips, models=models)
        flip([orb])
        print(f"{fold}: {question_in(fold, Pipeline(models))}")
        return

    from api.cli.serving import Venue, run_table

    playlist = Playlist(
        (*clips, orb, str(fold)), recorded=True, interval_s=DEMO_INTERVAL_S, name="Sample clips", flips=(orb,)
    )
    with tempfile.TemporaryDirectory(prefix="table-referee-demo-", ignore_cleanup_errors=True) as throwaway:
        # A random token in a throwaway folder opens no webcam, and dies with the demo: it may go anywhere.
        venue = Venue(host, port, data_dir or Path(throwaway), token, show_link=not (token or data_dir))
        run_table(venue, Pipeline(models), CameraWish(playlist), DemoFold(fold).point)


def _wish(camera: str | None) -> CameraWish:
    if camera is None:
        return CameraWish(webcams=True)
    if camera.lower() == NO_CAMERA:
        return CameraWish()

    from vision.video.errors import SourceError
    from vision.video.live import open_live

    playlist = Playlist.of(camera)
    if playlist.recorded:  # a camera may yet be plugged in, but a bad file will not mend
        try:
            with open_live(playlist.specs[0]):
                pass
        except SourceError as error:
            fail(f"{camera}: {error}")
    return CameraWish(playlist, webcams=True)
