"""How long a player waits for a photo, a video or a page: python -m tests.benchmarks.players_waits"""

import json
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.processes import measure
from tests.browser.conftest import ONLY_LOOPBACK, PHONE, WITHOUT_GPU
from tests.filming import find_chromium
from tests.grading import labelled_clips
from tests.media import CLIPS, picture_at
from tests.serving import ProcessServer

JUMP, FOLD = CLIPS / "glove-clears.mp4", CLIPS / "fold.mp4"
PHOTO_SIZES_PX = ((1280, 720), (4608, 2592))
PAGES = ("/", "/screen", "/camera", "/call")
FILES_AND_BYTES = """() => {
    const all = performance.getEntries().filter((each) => each.transferSize);
    return [all.length, all.reduce((sum, each) => sum + each.transferSize, 0)];
}"""


@contextmanager
def timed(name):
    started_s = time.perf_counter()
    yield
    print(f"{name:44}{time.perf_counter() - started_s:6.2f} s", flush=True)


def photos(server, folder, size_px):
    [jump] = dict(labelled_clips(CLIPS))[JUMP]["attempts"]
    [fold] = json.loads(FOLD.with_suffix(".json").read_text())["deeds"]
    paths = folder / "jump.jpg", folder / "fold.jpg"
    pictures = picture_at(JUMP.name, jump["rest_s"] + 0.5), picture_at(FOLD.name, fold["to_s"] + 0.5)
    for path, picture in zip(paths, pictures, strict=True):
        cv2.imwrite(str(path), cv2.resize(picture, size_px))
    devil_at, token_at = (
        (place_px / picture.shape[1::-1]).tolist()
        for place_px, picture in zip(
            (np.mean(jump["devil_corners_px"], axis=0), np.array(fold["at_px"])), pictures, strict=True
        )
    )
    size = f"{size_px[0] * size_px[1] / 1e6:.0f} megapixels"
    with timed(f"sending a photo, {size}"):
        jump_id = server.upload(paths[0])["id"]
    with timed("  its jump, after a tap"):
        server.api.post(f"/uploads/{jump_id}/jump", json={"devil_at": devil_at}).raise_for_status()
    fold_id = server.upload(paths[1])["id"]
    with timed("  its folds, after a tap"):
        server.api.post("/folds", json={"upload_id": fold_id, "at": token_at}).raise_for_status()
    for command, path in (("cards", paths[0]), ("hands", paths[0]), ("folds", paths[1])):
        with timed(f"  the command `{command}`"):
            measure("api.cli", command, path, "--json")


def pages(server):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=[ONLY_LOOPBACK, *WITHOUT_GPU]
        )
        for path in PAGES:
            phone = browser.new_context(**PHONE)
            phone.request.get(server.pairing_link, max_redirects=0)
            page = phone.new_page()
            with timed(f"the first load of {path}"):
                assert page.goto(server.url + path).ok
            files, size_bytes = page.evaluate(FILES_AND_BYTES)
            print(f"  {files} files, {size_bytes / 1000:.0f} kB")


def main():
    with tempfile.TemporaryDirectory() as folder, ProcessServer(folder, real=True) as server:
        for size_px in PHOTO_SIZES_PX:
            photos(server, Path(folder), size_px)
        with timed(f"sending {JUMP.name}, until its verdict"):
            assert server.upload(JUMP)["verdicts"]
        pages(server)


if __name__ == "__main__":
    main()
