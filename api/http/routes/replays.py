"""A verdict's clips."""

from fastapi import APIRouter

router = APIRouter(tags=["replays"])
