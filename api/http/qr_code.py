"""A link as a picture for a phone to scan."""

import io

import segno
from fastapi import Response


def qr_code(link: str) -> Response:
    svg = io.BytesIO()
    segno.make_qr(link).save(svg, kind="svg", scale=8, light="white", omitsize=True)
    return Response(svg.getvalue(), media_type="image/svg+xml")
