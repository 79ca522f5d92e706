import os
import socket
import ssl
import subprocess
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from api.http.certificate import certificate_file
from api.store.store import Store
from tests.filming import filming_link
from tests.serving import ROOT, ProcessServer, client


def ports_of(process):
    connections = psutil.Process(process.pid).net_connections()
    return {each.laddr.port for each in connections if each.status == psutil.CONN_LISTEN}


@pytest.mark.slow
def test_no_second_port_is_taken_until_a_phone_is_chosen_and_then_it_is_remembered(tmp_path):
    with ProcessServer(tmp_path) as server:
        assert ports_of(server.process) == {server.port} and not (tmp_path / "https.pem").exists()
        link, key = filming_link(server), (tmp_path / "https.pem").read_bytes()
        assert ports_of(server.process) == {server.port, urlsplit(link).port}
        server.restart()
        assert ports_of(server.process) == {server.port}
        assert filming_link(server) == link and (tmp_path / "https.pem").read_bytes() == key
    assert os.name != "posix" or (tmp_path / "https.pem").stat().st_mode & 0o077 == 0


def test_the_option_opens_it_from_the_start_and_names_a_port_in_use(tmp_path):
    with ProcessServer(tmp_path / "one", None, "--https-port", 0) as server:
        url, port = server.wait_for_output(r"(https://127\.0\.0\.1:(\d+))/camera").groups()
        trusting_it = ssl.create_default_context(cafile=tmp_path / "one" / "https.pem")
        assert "Film the table" in httpx.get(f"{url}/camera", verify=trusting_it, trust_env=False).text
        command = ProcessServer(tmp_path / "two", None, "--https-port", port).command()
        second = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
    assert second.returncode == 1 and f"port {port} is in use" in second.stderr
    assert "--https-port" in second.stderr and server.token not in server.output


def test_a_remembered_port_that_is_taken_gives_way_to_a_free_one(desk):
    port = urlsplit(filming_link(desk)).port
    desk.stop()
    with socket.create_server(("127.0.0.1", port)):
        desk.start()
        assert urlsplit(filming_link(desk)).port != port


def test_it_has_the_same_guard_and_limits(desk):
    link = filming_link(desk)
    url = link.partition("/pair")[0]
    with client(url) as phone:
        video = "/api/v1/cameras/phones/12345678/video"
        assert [phone.get("/api/v1/view").status_code, phone.post(video).status_code] == [401, 401]
        assert phone.get(link).headers["location"] == "/camera"
        assert phone.get("/api/v1/table").status_code == 200
        assert phone.get("/api/v1/table", headers={"Host": "rebound.example"}).status_code == 400
        assert phone.post(video, headers={"Origin": desk.url}).status_code == 403
        assert phone.post(video, headers={"Origin": url}, content=bytes(4_100_000)).status_code == 413
        assert "default-src 'none'" in phone.get("/camera").headers["Content-Security-Policy"]


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as opened:
        yield opened


def test_the_certificate_is_one_that_ios_takes(store):
    certificate = x509.load_pem_x509_certificate(certificate_file(store, ["192.0.2.5"]).read_bytes())
    extension = certificate.extensions.get_extension_for_class
    assert "192.0.2.5" in map(
        str, extension(x509.SubjectAlternativeName).value.get_values_for_type(x509.IPAddress)
    )
    assert list(extension(x509.ExtendedKeyUsage).value) == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(days=825)


def test_it_is_made_again_only_for_a_new_address_old_age_or_damage(store):
    def made(address, now=None):
        return certificate_file(store, [address], now).read_bytes()

    at_home, away = made("192.0.2.5"), made("192.0.2.6")
    assert at_home != away == made("192.0.2.5")
    (store.folder / "https.pem").write_bytes(away[:-100])
    mended = made("192.0.2.5")
    assert mended.endswith(b"END PRIVATE KEY-----\n")
    assert made("192.0.2.5", datetime.now(UTC) + timedelta(days=799)) != mended
