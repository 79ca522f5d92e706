"""The cards that players can name."""

from fastapi import APIRouter

router = APIRouter(tags=["cards"])
