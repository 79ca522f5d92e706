import os
import re

import pytest

from api.http.app import create_app
from tests.serving import TOKEN, ProcessServer, ThreadServer, client

OPEN_ON_PURPOSE = {("GET", "/healthz")}
JUMP = {"creatures": 2, "margin_mm": 5}


def test_every_route_is_closed_unless_opened_on_purpose(desk):
    paths = create_app(desk.table, desk.pairing, desk.web.address, desk.web.open_https).openapi()["paths"]
    routes = {(method.upper(), re.sub(r"{\w+}", "x", path)) for path in paths for method in paths[path]}
    routes |= {
        ("POST", "/api/v1/rulings/unlisted"),
        ("GET", "/api/v2/new"),
        ("POST", "/"),
        ("PUT", "/page/icon.svg"),
    }
    with client(desk.url) as stranger:
        answered = {route for route in routes if stranger.request(*route).status_code != 401}
    assert len(routes) > 40
    assert answered == OPEN_ON_PURPOSE


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer", f"Basic {TOKEN}", f"Bearer {TOKEN}x"])
def test_a_wrong_token_is_refused(desk, header):
    response = desk.api.get("/table", headers={"Authorization": header})
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_the_pairing_link_swaps_the_token_for_a_cookie(desk):
    with client(desk.url) as phone:
        assert "set-cookie" not in phone.get("/pair?token=stale").headers
        response = phone.get(desk.pairing_link)
        cookie = response.headers["set-cookie"]
        assert response.headers["location"] == "/"
        assert "HttpOnly" in cookie and "SameSite=strict" in cookie and TOKEN not in cookie
        assert phone.get("/api/v1/table").status_code == 200


def test_a_write_by_cookie_must_come_from_the_page(desk):
    with client(desk.url) as phone:
        phone.get(desk.pairing_link)

        def status(**headers):
            return phone.post("/api/v1/rulings/jump", json=JUMP, headers=headers).status_code

        assert [status(), status(Origin="http://other.example"), status(Origin="null")] == [403] * 3
        assert status(Origin=desk.url) == 200


def test_a_foreign_host_is_refused(desk):
    assert desk.api.get("/table", headers={"Host": "rebound.example"}).status_code == 400
    assert desk.api.get("/table", headers={"Host": "localhost:1"}).status_code == 200


def test_the_page_may_load_nothing_from_outside(desk):
    with client(desk.url) as phone:
        policy = phone.get("/").headers["Content-Security-Policy"]
        assert phone.get("/page/%2e%2e/app.py").status_code == 404
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|http|\*", policy)


def test_an_oversized_question_is_refused(desk):
    assert desk.api.post("/rulings/jump", content=b" " * 30_000_000).status_code == 413


def test_the_token_outlives_a_restart_until_it_is_renewed(tmp_path):
    with ThreadServer(tmp_path, token=None) as server:
        first = server.token
        server.restart()
        assert server.token == first and len(first) >= 22
        with server.listen() as phone:
            server.api.post("/pairing/renew").raise_for_status()
            phone.wait_for_end()
        assert server.token != first
        assert server.api.get("/table").status_code == 200  # whoever renewed it gets a new cookie
        server.api.cookies.clear()
        assert server.api.get("/table").status_code == 401
    assert os.name != "posix" or (tmp_path / "token").stat().st_mode & 0o077 == 0


def test_the_token_never_reaches_the_log(tmp_path):
    with ProcessServer(tmp_path, token=None) as server, client(server.url) as phone:
        assert phone.get(server.pairing_link).status_code == 303
        assert server.token in server.get("/pairing")["url"]
    assert "is at http" in server.output
    assert server.token not in server.output
