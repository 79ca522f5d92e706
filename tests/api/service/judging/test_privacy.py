"""What a real judge lets out of the camera's picture. Anything in doubt must be blurred."""

from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from api.service.judging.fold_reading import read_folds
from api.service.judging.games.jump import judge_photo
from api.service.judging.measuring_again import unpack_scene
from api.service.judging.naming import WatchedNames
from api.service.judging.table_judge import TableJudge
from fixtures.generator.canvas import rectangle
from fixtures.generator.tokens import Folding, folded_token
from referee.refusal import Refusal
from tests.generated import stock
from tests.grading import hand_finder
from tests.media import clip
from tests.tables import CAMERA, CROSSWISE, empty_table, lay, paint
from vision.detect.cards.finder import find_cards
from vision.detect.cards.patches import Pyramid
from vision.names.pool import Pool, Scan
from vision.names.sighting import Sighting
from vision.table.tapping import card_under
from vision.video.frame import Frame

ROW = [((0, 80), CROSSWISE), ((0, 147), CROSSWISE), ((10, 260), 0.3)]
BESIDE_TABLE_MM, TOKEN_MM = (-60, -85), (115, 150)
SKIN = (110, 140, 200)
ROOM = cv2.resize(np.random.default_rng(0).integers(0, 256, (90, 160, 3), np.uint8), CAMERA.size_px)


@cache
def table(fan_size=0.0, *, cards=5, at_mm=BESIDE_TABLE_MM, row=True):
    canvas, rng = empty_table(), np.random.default_rng(2)
    if row:
        lay(canvas, ROW)
        folded_token(canvas, rng, stock(500).card(rng, None), Folding(1, 4), np.array(TOKEN_MM))
    if fan_size:
        paint(canvas, SKIN, (70, 110), np.add(at_mm, (0, -70)))
        for turn_rad in np.linspace(0.2 * (cards - 1), 0, cards):
            card = stock(500).card(rng, None, border="black")
            middle_mm = at_mm + 50 * np.array([-np.sin(turn_rad), np.cos(turn_rad) - 1])
            canvas.card(card, rectangle(np.multiply(card.size_mm, fan_size), middle_mm, turn_rad))
    return np.clip(canvas.picture, 0, 255).astype(np.uint8)


def watching(*pictures):
    """Each is in view for a second."""
    judge = TableJudge(hand_finder(), trusting=lambda: False)
    for step in range(5 * len(pictures)):
        judge.feed(frame := Frame.from_picture(step / 5, pictures[step // 5]))
        judge.screened(frame)
    return judge, frame


def pixel(at_mm):
    return CAMERA.project(np.array([*at_mm, 0.0]))


def tap(at_mm):
    return tuple(pixel(at_mm) / CAMERA.size_px)


def detail(picture, at_mm=None):
    """Near 0 where it is blurred, and over 5 where a print shows."""
    if at_mm is not None:
        picture = cv2.getRectSubPix(picture, (70, 70), tuple(pixel(at_mm)))
    return np.percentile(cv2.absdiff(picture, cv2.blur(picture, (9, 9))), 99)


def is_blurred(picture, at_mm=None):
    return detail(picture, at_mm) < 4


def test_until_a_card_is_found_all_is_blurred_and_no_scene_is_kept():
    judge, frame = watching(ROOM)
    view = cv2.imdecode(np.frombuffer(judge.view_jpeg(frame), np.uint8), cv2.IMREAD_COLOR)
    assert is_blurred(view) and not is_blurred(ROOM) and judge.scene() is None


@pytest.mark.parametrize("other", [ROOM, np.rot90(table()), table()[::-1]], ids=["room", "upright", "turned"])
def test_a_frame_that_shows_something_else_is_blurred_before_the_tracker_has_noticed(other):
    judge, frame = watching(table())
    assert not is_blurred(judge.screened(frame), ROW[0][0])
    assert is_blurred(judge.screened(Frame.from_picture(1, np.ascontiguousarray(other))))


def test_what_comes_between_the_camera_and_the_cards_is_blurred():
    judge, _ = watching(table())
    shown = judge.screened(Frame.from_picture(1, table(1.5, at_mm=(-70, 110))))
    assert is_blurred(shown, (-70, 110)) and not is_blurred(shown, ROW[2][0])


@pytest.mark.parametrize("size", [1.0, 1.1, 1.6])
@pytest.mark.parametrize("cards", [2, 5])
def test_a_fan_beside_the_table_is_blurred_however_still_it_is_held(size, cards):
    judge, frame = watching(table(size, cards=cards), table(size, cards=cards))
    for shown in (judge.screened(frame), unpack_scene(judge.scene()).exhibit.resting.picture):
        assert is_blurred(shown, BESIDE_TABLE_MM) and not is_blurred(shown, ROW[1][0])


def test_a_fan_is_blurred_when_it_is_the_only_card_in_view():
    judge, frame = watching(table(1.1, row=False), table(1.1, row=False))
    assert is_blurred(judge.screened(frame))


def test_one_card_that_wavers_in_a_hand_is_blurred():
    judge = TableJudge(hand_finder(), trusting=lambda: False)
    for step in range(10):
        at_mm = tuple(np.add(BESIDE_TABLE_MM, 2 * np.array([np.cos(step), np.sin(step)])))
        judge.feed(frame := Frame.from_picture(step / 5, table(1.0, cards=1, at_mm=at_mm)))
        assert is_blurred(judge.screened(frame), BESIDE_TABLE_MM)


def test_the_space_between_cards_that_lie_far_apart_is_blurred():
    canvas = empty_table()
    lay(canvas, [((0, 40), CROSSWISE), ((0, 460), CROSSWISE)])
    picture = canvas.picture.astype(np.uint8)
    x, y = pixel((0, 250)).astype(int)
    picture[y - 40 : y + 40, x - 40 : x + 40] = ROOM[:80, :80]
    judge, frame = watching(picture)
    shown = judge.screened(frame)
    assert is_blurred(shown, (0, 250)) and not is_blurred(shown, (0, 460))


def test_a_face_that_is_quite_still_at_the_tables_edge_is_blurred():
    picture = table().copy()
    x, y = pixel((0, -50)).astype(int)
    picture[y - 45 : y + 45, x - 45 : x + 45] = ROOM[:90, :90]
    judge, frame = watching(picture)
    shown = judge.screened(frame)
    assert is_blurred(shown, (0, -50)) and not is_blurred(shown, ROW[0][0])


def test_count_and_follow_work_on_what_is_sharp_and_on_nothing_else():
    judge, frame = watching(table(1.1))
    picture, backdrop = frame.colour(), judge.screened(frame)
    assert read_folds(picture, tap(TOKEN_MM), None, backdrop).folds == 1
    assert judge.tokens.follow("token", tap(TOKEN_MM), 1)
    reading = read_folds(picture, tap(BESIDE_TABLE_MM), None, backdrop)
    evidence = cv2.imdecode(np.frombuffer(reading.evidence_jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert reading.folds is None and "blurred" in reading.advice
    assert is_blurred(cv2.resize(evidence, CAMERA.size_px), BESIDE_TABLE_MM)
    with pytest.raises(Refusal, match="blurred"):
        judge.tokens.follow("fan", tap(BESIDE_TABLE_MM), 0)


def test_two_records_cannot_watch_one_token():
    judge, _ = watching(table())
    assert judge.tokens.follow("first", tap(TOKEN_MM), 1) and judge.tokens.follow("first", tap(TOKEN_MM), 1)
    with pytest.raises(Refusal, match="another Contortionist"):
        judge.tokens.follow("second", tap(TOKEN_MM), 1)
    judge.tokens.let_go("first")
    assert judge.tokens.follow("second", tap(TOKEN_MM), 1)


def test_a_photo_is_stored_without_the_fan_in_it():
    stored = judge_photo(table(1.1), tap(ROW[2][0]), tap(ROW[1][0]), trusting=False).exhibit.resting.picture
    assert is_blurred(stored, BESIDE_TABLE_MM) and not is_blurred(stored, ROW[1][0])


def test_a_frame_of_the_room_in_a_throws_footage_is_blurred():
    judge, judged = TableJudge(hand_finder(), trusting=lambda: False), []
    for time_s, picture in clip("glove-clears.mp4", 1.0, 3.6):
        swung_away = 1.4 < time_s < 1.5
        shown = cv2.resize(ROOM, picture.shape[1::-1]) if swung_away else picture
        judged += judge.feed(Frame.from_picture(time_s, shown))
    [jump] = judged + judge.finish()
    blurred_s = [time_s for time_s, picture in jump.film.at_own_speed() if is_blurred(picture)]
    assert blurred_s and all(1.4 < time_s < 1.5 for time_s in blurred_s)


def test_a_held_card_is_not_named_although_its_scan_is_known():
    picture = table(1.0, cards=2)
    cards, pyramid = find_cards(picture), Pyramid(picture)
    held = card_under(cards, pixel(BESIDE_TABLE_MM))
    cutouts = {card: Sighting(card, None, True, False).cutout(pyramid) for card in cards}
    pool = Pool(Scan.of("held" if card is held else "lying", None, each) for card, each in cutouts.items())
    judge = TableJudge(hand_finder(), trusting=lambda: False, names=WatchedNames(SimpleNamespace(pool=pool)))
    for step in range(10):
        judge.feed(frame := Frame.from_picture(step / 5, picture))
    seen = judge.sightings(judge.moment(), judge.screened(frame))
    assert pool.match(pyramid, held.corners_px).scan.name == "held"
    assert {each.match.scan.name for each in seen if each.match} == {"lying"}
