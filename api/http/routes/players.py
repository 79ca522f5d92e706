"""The players and their records."""

from fastapi import APIRouter

router = APIRouter(tags=["players"])
