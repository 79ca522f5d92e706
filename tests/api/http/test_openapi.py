import subprocess
import sys

import pytest

from tests.serving import client


def test_every_success_has_a_type(desk):
    with client(desk.url) as reader:
        paths = reader.get("/openapi.json").json()["paths"]
    untyped = [
        (method, path)
        for path in paths
        for method, operation in paths[path].items()
        for status, response in operation["responses"].items()
        if status in ("200", "201", "202")
        and not all(body.get("schema") for body in response["content"].values())
    ]
    assert len(paths) > 30 and not untyped


@pytest.mark.slow
def test_generated_requests_never_crash_the_server(server, tmp_path):
    server.jump()
    options = {
        "--header": f"Authorization: Bearer {server.token}",
        "--checks": "not_a_server_error,response_schema_conformance,content_type_conformance",
        "--exclude-path": "/api/v1/events",  # it never ends
        "--phases": "examples,coverage,fuzzing",
        "--max-examples": "15",
        "--seed": "1",
        "--generation-database": "none",
        "--suppress-health-check": "all",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    run = subprocess.run(
        [*command, *(f"{name}={value}" for name, value in options.items())],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0 and "passed" in run.stdout, run.stdout[-6000:] + run.stderr[-2000:]
