import pytest

from api.cli.table_terminal import NO_PHONE_S, TableTerminal
from api.http.guard import ListenAddress


@pytest.mark.parametrize("phone_came", [False, True])
def test_it_suggests_why_only_if_no_phone_has_connected(desk, capsys, phone_came):
    address, now_s = ListenAddress("192.0.2.5", 8420), [0.0]  # only printed: nothing listens there
    terminal = TableTerminal(
        desk.table, desk.pairing, address, desk.data_dir / "token", show_link=True, clock_s=lambda: now_s[0]
    )
    terminal.refresh()
    assert f"http://192.0.2.5:8420/pair?token={desk.token}" in capsys.readouterr().out
    if phone_came:
        address.phone_seen.set()
    now_s[0] = NO_PHONE_S
    terminal.refresh()
    advice = capsys.readouterr().err
    assert ("firewall" in advice and "Guest Wi-Fi" in advice) is not phone_came
