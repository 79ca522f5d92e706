"""Choosing the camera, and a phone that films."""

from fastapi import APIRouter

router = APIRouter(tags=["cameras"])
