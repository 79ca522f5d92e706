import gc
import threading

from api.service import events
from api.service.live.flip_watch import FlipWatch

NEWS = FlipWatch(coming=None, ran_out=False)


def test_a_stream_may_be_ended_by_the_garbage_collector_while_an_event_is_posted(monkeypatch):
    heard, streams, table = [], [], events.Events()

    class Dropping:
        def post(self, event):
            heard.append(event.name)
            streams.clear()
            gc.collect()

    monkeypatch.setattr(events, "Listener", Dropping)
    streams.append(table.listening())
    streams[0].__enter__()
    poster = threading.Thread(target=lambda: [table.announce(name, NEWS) for name in "ab"], daemon=True)
    poster.start()
    poster.join(20)
    assert not poster.is_alive() and heard == ["a"]


def test_phones_that_leave_amid_events_leave_no_traceback(desk, caplog, capfd):
    for _ in range(30):
        with desk.listen():
            for _ in range(20):
                desk.table.events.announce("flip_watch", NEWS)
    desk.get("/table")
    assert "Traceback" not in caplog.text + capfd.readouterr().err
