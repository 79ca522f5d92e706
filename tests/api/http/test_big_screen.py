import re

import pytest

from tests.serving import ThreadServer, client

WATCHED = {
    "/table",
    "/events",
    "/view",
    "/game",
    "/players",
    "/calls/latest",
    "/verdicts/x/evidence",
    "/flips/x/evidence",
}


@pytest.fixture
def server(tmp_path, camera):
    with ThreadServer(tmp_path, camera, token=None) as running:
        yield running


@pytest.fixture
def screen(server):
    with client(f"{server.url}/api/v1", headers={"Origin": server.url}) as television:
        television.get(server.get("/pairing/screen")["url"]).raise_for_status()
        yield television


def test_the_link_reads_the_table_and_can_do_nothing_else(server, screen):
    paths = screen.get(f"{server.url}/openapi.json").json()["paths"]
    routes = {
        (method.upper(), re.sub(r"{\w+}", "x", path.removeprefix("/api/v1")))
        for path in paths
        for method in paths[path]
        if path.startswith("/api/v1")
    }

    def is_let_in(route):
        with screen.stream(*route) as response:
            return response.status_code != 403

    assert set(filter(is_let_in, routes)) == {("GET", path) for path in WATCHED}
    assert screen.get(f"/verdicts/{server.jump()['id']}/evidence").status_code == 200


def test_its_key_is_no_token_and_leads_to_none(server, screen):
    link = server.get("/pairing/screen")["url"]
    key = link.rpartition("=")[2]
    assert screen.get("/pairing", headers={"Authorization": f"Bearer {key}"}).status_code == 403
    assert "set-cookie" not in screen.get(f"{server.url}/pair?token={key}").headers
    seen = link + "".join(screen.get(path).text for path in ("/table", "/game", "/players", link))
    assert server.token not in seen and server.pairing.cookie not in seen


def test_renewing_the_code_ends_it(server, screen):
    link = server.get("/pairing/screen")["url"]
    with screen.stream("GET", "/events") as events:
        lines = events.iter_lines()
        assert "event: table" in lines
        server.api.post("/pairing/renew").raise_for_status()
        list(lines)
    screen.get(link)
    assert screen.get("/view").status_code == 401
    screen.get(server.get("/pairing/screen")["url"])
    assert screen.get("/table").status_code == 200
