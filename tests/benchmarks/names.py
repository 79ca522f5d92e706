"""Naming cards, on rendered tables: python -m tests.benchmarks.names tables | play | speed | load"""

import argparse
import tempfile
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import psutil

from api.service.judging.naming import WatchedNames
from api.service.judging.said import Said
from api.service.judging.table_judge import TableJudge
from api.service.scans.library import library_of
from api.service.scans.pictures import Pictures
from api.store.camera_memory import CameraMemory
from api.store.files import Scratch
from fixtures.generator.cards import make_card
from fixtures.generator.play import Play
from fixtures.generator.play_film import film_play, whole_table_camera
from fixtures.generator.stock import Stock
from referee.dexterity.thrown_cards import Flipped
from tests import generated
from tests.benchmarks.long_recordings import ORDINARY_H264
from tests.benchmarks.processes import conclude
from tests.flip_tables import ORB_CLIP, touched_scans
from tests.grading import hand_finder, timed_pictures
from tests.media import encode
from tests.named_tables import NamedTable, face, pool_of, scan_jpeg
from tests.serving import ProcessServer, wait_for
from vision.detect.cards.card import clockwise
from vision.detect.cards.patches import Pyramid
from vision.names.pool import Pool
from vision.names.sides import Laid, seats_of
from vision.video.frame import Frame

NAMED_SHARE, CARD_MS, MOST_EXTRA_SHARE = 0.9, 10.0, 0.1
POOL, STRANGERS = 1000, range(0, 40, 10)  # the second have no scan, so any name for them is wrong
PLAY_S, NEAR_MM = 20, 20


def write_scans(folder, numbers):
    for number in numbers:
        (folder / f"Card {number}.jpg").write_bytes(scan_jpeg(number))
    library = library_of(Pictures(folder))
    library.refresh()
    return library


def new_judge(library, card=None):
    names = WatchedNames(library) if library else None
    return TableJudge(hand_finder(), trusting=lambda: False, only=Said(card), names=names)


def tables(folder, count):
    """40 cards at 720p through H.264, with the judge and the privacy mask of a live table."""
    library, tally = write_scans(folder, set(range(POOL)) - set(STRANGERS)), Counter()
    for seed in range(100, 100 + count):
        table, judge = NamedTable(seed), new_judge(library)
        for time_s, picture in timed_pictures(
            encode(folder / "t.mp4", table.frames(2), options=ORDINARY_H264)
        ):
            judge.feed(frame := Frame.from_picture(time_s, picture))
        moment = judge.moment()
        seen = judge.sightings(moment, judge.screened(frame))
        to_mm = moment.table.scene().corners_mm
        seats = seats_of(
            [Laid(to_mm(it.card), it.card.corners_px, it.match and it.match.top_left) for it in seen]
        )
        tally["cards"] += len(table.cards) - len(STRANGERS)
        for sighting, seat in zip(seen, seats, strict=True):
            truth = table.lying_at(sighting.card.corners_px)
            tally["found"] += 1
            tally["seated"] += (seat.side, seat.is_sideways) == (truth.far_side, truth.tapped)
            if sighting.match:
                tally["named" if sighting.match.scan.name == f"Card {truth.number}" else "wrong"] += 1
    print(dict(tally))
    share = tally["named"] / tally["cards"]
    conclude((f"{share:.1%} named", share >= NAMED_SHARE), (f"{tally['wrong']} wrong", not tally["wrong"]))


class _NumberedStock(Stock):
    """Remembers which face each card has."""

    def __init__(self):
        super().__init__(generated.SEED)
        self.made = []

    def card(self, rng, sleeve, **_):
        self.made.append(make_card(rng, face(len(self.made)), self.back(rng), sleeve))
        return self.made[-1]


def play(folder, count):
    """Hands play, tap, stack and move cards. A name is right if such a card lay there in the last moments."""
    library, tally = write_scans(folder, range(POOL)), Counter()
    for seed in range(100, 100 + count):
        stock, rng, judge = (
            _NumberedStock(),
            np.random.default_rng([generated.SEED, seed]),
            new_judge(library),
        )
        script, camera = Play(stock, rng, PLAY_S), whole_table_camera(rng)
        for number, (time_s, picture) in enumerate(film_play(stock, rng, script, camera, 0.1)):
            judge.feed(frame := Frame.from_picture(time_s, picture))
            for seen in judge.sightings(judge.moment(), judge.screened(frame)) if number % 10 == 9 else ():
                if seen.match is None:
                    tally["covered" if seen.is_covered or not seen.shows_print else "unnamed"] += 1
                    continue
                cards = stock.made[int(seen.match.scan.name.split()[1]) :][:1]
                at_mm = camera.on_table(seen.card.corners_px.mean(axis=0))
                tracks = [
                    track for track in script.board.tracks if any(track.thing is card for card in cards)
                ]
                places = [track.place_at(time_s - ago_s) for track in tracks for ago_s in (0, 1, 2)]
                is_there = any(np.linalg.norm(place.middle_mm - at_mm) < NEAR_MM for place in places)
                tally["named" if is_there else "wrong"] += 1
    print(dict(tally))
    conclude((f"{tally['wrong']} wrong", not tally["wrong"]))


def speed(_folder, _count):
    """The largest pool repeats its scans, which costs the matcher no less."""
    table, scans = NamedTable(100), pool_of(range(POOL)).scans
    pyramid, figures = Pyramid(table.picture()), {}
    for times in (1, 10):
        tracemalloc.start()
        pool = Pool(scans * times)
        held_mb = (
            tracemalloc.get_traced_memory()[0] + sum(it.rough.nbytes + it.fine.nbytes for it in pool.scans)
        ) / 1e6
        tracemalloc.stop()
        started_s = time.process_time()
        for card in table.cards:
            pool.match(pyramid, clockwise(card.corners_px))
        figures[times] = 1000 * (time.process_time() - started_s) / len(table.cards), held_mb
        print(f"{len(pool):,} scans: {figures[times][0]:.1f} ms for a card, {held_mb:.0f} MB")
    conclude(
        (f"under {CARD_MS:g} ms against {POOL:,}", figures[1][0] < CARD_MS),
        ("no faster growth than the pool's", max(np.divide(figures[10], figures[1])) <= 10.1),
    )


def has_ended(phone):
    return any(name == "table" and data["state"] == "ended" for name, data, _ in phone.heard)


def serve_cpu_s(data_dir, film, *arguments):
    """While it watches the film, which starts once the scans are read."""
    CameraMemory(data_dir, Scratch(data_dir)).remember(paused=True)
    with ProcessServer(data_dir, film, *arguments, real=True) as server, server.listen() as phone:
        server.get("/decks")
        server.api.put("/camera", json={"paused": False}).raise_for_status()
        server.wait_for_state("looking", "ready")
        process = psutil.Process(server.process.pid)
        before_s = sum(process.cpu_times()[:2])
        wait_for(lambda: has_ended(phone), "the end of the film", 600)
        return sum(process.cpu_times()[:2]) - before_s


def verdict_cpu_s(library):
    """Of the frame that gives the sample flip's verdict."""
    judge = new_judge(library, Flipped.ORB)
    for time_s, picture in timed_pictures(ORB_CLIP):
        started_s = time.process_time()
        if judge.feed(Frame.from_picture(time_s, picture)):
            return time.process_time() - started_s
    raise AssertionError("the sample flip was not seen")


def load(folder, _count):
    """Without scans and with 1,000, which is about four decks with each card's arts."""
    for number, jpeg in enumerate(touched_scans()):
        (folder / f"Touched {number}.jpg").write_bytes(jpeg)
    library = write_scans(folder, range(POOL))
    bare_ms, named_ms = 1000 * np.min(
        [[verdict_cpu_s(None), verdict_cpu_s(library)] for _ in range(3)], axis=0
    )
    print(f"a verdict: {bare_ms:.0f} ms of CPU without scans, {named_ms:.0f} ms with")
    film = encode(folder / "play.mp4", generated.film_minute(0, length_s=PLAY_S)[1], options=ORDINARY_H264)
    (data_dir := folder / "data").mkdir()
    bare_s, named_s = serve_cpu_s(data_dir, film), serve_cpu_s(data_dir, film, "--pictures", folder)
    print(f"serve, on {PLAY_S} s of play: {bare_s:.2f} s of CPU without scans, {named_s:.2f} s with")
    conclude(
        ("at most a tenth more CPU", named_s <= (1 + MOST_EXTRA_SHARE) * bare_s),
        ("a verdict in the same frame's time", named_ms - bare_ms < 1000 / 30),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    benchmarks = {each.__name__: each for each in (tables, play, speed, load)}
    parser.add_argument("what", choices=benchmarks)
    parser.add_argument("--tables", type=int, default=10)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)  # as the command does
    with tempfile.TemporaryDirectory() as folder:
        benchmarks[arguments.what](Path(folder), arguments.tables)


if __name__ == "__main__":
    main()
