"""The HTTP application: the routes, behind the guard."""

import mimetypes
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from pydantic.json_schema import models_json_schema
from starlette.staticfiles import StaticFiles

from api.http.guard import COOKIE, OPEN_FOLDER, OPEN_PATHS, Guard, ListenAddress
from api.http.pairing import Pairing
from api.http.problems import explain_errors
from api.http.routes import (
    big_screen,
    calls,
    cameras,
    cards,
    contortionists,
    entrance,
    flips,
    jumps,
    names,
    players,
    questions,
    rulings,
    table,
    uploads,
)
from api.service.rules.questions import QUESTIONS
from api.service.services import Services

# Python asks Windows' registry, where a program may have called these plain text, which no browser will use.
PAGE_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


class App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Adds what FastAPI cannot see: the guard's two ways in, and the questions that parse themselves."""
        if self.openapi_schema:
            return self.openapi_schema
        document = super().openapi()
        _, asked = models_json_schema(
            [(question.asks, "validation") for question in QUESTIONS.values()],
            ref_template=rulings.SCHEMA_REFERENCE,
        )
        components = document["components"]
        components["schemas"] = asked["$defs"] | components["schemas"]
        components["securitySchemes"] = {
            "token": {"type": "http", "scheme": "bearer"},
            "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
        }
        for path, operations in document["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if path in OPEN_PATHS else [{"token": []}, {"cookie": []}]
        return document


def create_app(
    services: Services, pairing: Pairing, address: ListenAddress, open_https: Callable[[], int]
) -> App:
    app = App(
        title="Table Referee",
        version=version("table-referee"),
        docs_url=None,  # both viewers would load scripts from the internet
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.services, app.state.pairing, app.state.address = services, pairing, address
    app.state.open_https = open_https
    app.add_middleware(Guard, pairing=pairing, address=address)
    explain_errors(app)
    paired = (table, cameras, calls, jumps, flips, questions, players, uploads, contortionists, rulings)
    routers = [each.router for each in (*paired, cards, names, entrance, big_screen)]
    for router in (entrance.open_router, big_screen.open_router, jumps.table_router, *routers):
        app.router.routes += router.routes  # including a router would build each of its routes a second time
    for suffix, media_type in PAGE_MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount(OPEN_FOLDER.rstrip("/"), StaticFiles(directory=entrance.PAGE_FOLDER))
    return app
