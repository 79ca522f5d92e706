"""Every error as JSON, with one `detail` that names the cause."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from api.service.errors import (
    BusyError,
    ConflictCode,
    ConflictError,
    NotFoundError,
    NotReadyError,
    TapNeeded,
    TapTarget,
)
from api.service.mistakes import in_plain_words
from api.store.errors import DamagedRecordError, HistoryLockedError, StoreError
from referee.refusal import Refusal
from vision.video.errors import SourceError

STATUS_OF: dict[type[Exception], int] = {
    ClientDisconnect: 400,
    NotFoundError: 404,
    ConflictError: 409,
    Refusal: 422,
    SourceError: 422,
    BusyError: 429,
    NotReadyError: 503,
    DamagedRecordError: 404,
    HistoryLockedError: 503,
    StoreError: 507,
}
RETRY_AFTER_S = {429: 5, 503: 1}
MISTAKES_REPORTED = 3
LONGEST_DETAIL = 600

log = logging.getLogger(__name__)


class Problem(BaseModel):
    detail: str


class TapProblem(Problem):
    tap: TapTarget | None = Field(None, description="The card to point at next. Absent if no tap can help.")


class ConflictProblem(Problem):
    code: ConflictCode | None = Field(None, description="Given where a program can act on it.")
    current: dict[str, Any] | None = Field(None, description="The call or the token that it ran into.")


PROBLEM_RESPONSES: dict[int | str, dict[str, Any]] = {
    401: {"model": Problem, "description": "No token or cookie, or a wrong one"},
    409: {"model": ConflictProblem, "description": "It does not fit how things stand"},
    "4XX": {"model": Problem, "description": "Refused, for the reason given"},
    503: {"model": Problem, "description": "Not yet, for the reason given: ask again after Retry-After"},
    507: {"model": Problem, "description": "The disk is full or failing; nothing was changed"},
}
TAP_RESPONSES: dict[int | str, dict[str, Any]] = {
    422: {"model": TapProblem, "description": "It cannot be measured, or not without another tap"}
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **fields: object) -> Response:
    # ASCII, because the detail may quote input that is not valid Unicode.
    return Response(json.dumps({"detail": detail, **fields}), status, headers, "application/json")


def explain_errors(app: FastAPI) -> None:
    for kind in (*STATUS_OF, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explained)


async def _explained(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, _routing_detail(request, error), error.headers)
    if isinstance(error, RequestValidationError):
        mistakes = "; ".join(_mistake(each) for each in error.errors()[:MISTAKES_REPORTED])
        return problem(422, mistakes[:LONGEST_DETAIL])
    if isinstance(error, TapNeeded):
        return problem(422, str(error), tap=error.tap)
    if isinstance(error, ConflictError) and error.code:
        current = {"current": error.current.model_dump(mode="json")} if error.current else {}
        return problem(409, str(error), None, code=error.code, **current)
    status = next((status for kind, status in STATUS_OF.items() if isinstance(error, kind)), None)
    if status is None:
        return problem(500, f"the referee hit a fault ({type(error).__name__}): see its terminal")
    if isinstance(error, StoreError) and request.method != "GET":
        log.warning("A change was not stored: %s.", error)
    retry = {"Retry-After": str(RETRY_AFTER_S[status])} if status in RETRY_AFTER_S else None
    return problem(status, str(error) or "the request broke off", retry)


def _routing_detail(request: Request, error: HTTPException) -> str:
    plainer = {
        "Not Found": "there is no such route",
        "Method Not Allowed": f"{request.method} is not for this route",
        "There was an error parsing the body": "the body cannot be read: send plain JSON, in UTF-8",
    }
    return plainer.get(error.detail, error.detail)


def _mistake(mistake: Mapping[str, Any]) -> str:
    if mistake["type"] == "json_invalid":
        return f"the body is not JSON: it goes wrong at character {mistake['loc'][-1] + 1}"
    if isinstance(mistake.get("input"), bytes):
        return "send the body as `Content-Type: application/json`"
    place = ".".join(map(str, mistake["loc"][1:])) or mistake["loc"][0]
    return f"{place}: {in_plain_words(mistake)}"
