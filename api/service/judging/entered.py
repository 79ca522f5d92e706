"""What stands in for the camera's part in a call that the players enter."""

import io
from dataclasses import replace

from referee.dexterity.calls import Measurement
from referee.dexterity.facts import Attempt, Doubt, Layout, Outline
from referee.dexterity.flip import Flip
from referee.dexterity.thrown_cards import Flipped
from referee.dexterity.verdict import decide

NOT_MEASURED = "The camera did not measure this jump: you decide."
NO_VIEW = "Entered by the players.\nThere was no live view."
PICTURE_PX = (800, 450)
TEXT_PX = 44


def unmeasured(card: Flipped | None, creatures: int) -> Measurement:
    """That card's flip, or else a jump over a row of that length, with its rest unseen."""
    if card:
        return Flip((), card, doubt=Doubt.OUT_OF_VIEW)
    layout = Layout(row=(Outline(corners_mm=()),) * creatures, devil=None)
    return replace(decide(Attempt(layout, doubt=Doubt.REST_UNSEEN)), summary=NOT_MEASURED)


def no_view_jpeg() -> bytes:
    from PIL import Image, ImageDraw  # a server without a camera starts without any picture library

    picture, jpeg = Image.new("RGB", PICTURE_PX, "#161d1a"), io.BytesIO()
    middle_px = (picture.width / 2, picture.height / 2)
    ImageDraw.Draw(picture).text(
        middle_px, NO_VIEW, "#d5dbd6", anchor="mm", align="center", font_size=TEXT_PX
    )
    picture.save(jpeg, "JPEG")
    return jpeg.getvalue()
