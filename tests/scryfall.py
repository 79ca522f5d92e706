"""Stands in for Scryfall on the loopback address, as its documentation describes it."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.named_tables import scan_jpeg

PAGE, MOST_IDENTIFIERS, LONGEST_QUERY = 175, 75, 1000


class Scryfall(HTTPServer):
    """`heard` has each request's path, time and headers. `faults` maps a request's count to a status."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.cards, self.scans, self.heard, self.faults = [], {}, [], {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def picture(self, jpeg):
        self.scans[path := f"/normal/{len(self.scans)}.jpg"] = jpeg
        return {"normal": f"{self.url}{path}?1700000000"}

    def print(self, name, jpeg=None, type_line="Creature", art=None, **more):
        """Printings with the same `art` are one to a search for distinct arts."""
        number = len(self.cards) + 1
        card = {"object": "card", "name": name, "type_line": type_line, "layout": "normal", "set": "tst"}
        card |= {"collector_number": str(number), "illustration_id": art or number, **more}
        if not any("image_uris" in face for face in card.get("card_faces", ())):
            card["image_uris"] = self.picture(jpeg or scan_jpeg(0))
        self.cards.append(card)

    def asked(self, start):
        return [each for each in self.heard if each[0].startswith(start)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        if self._refused():
            return
        if address.path == "/cards/search":
            self._search({key: values[0] for key, values in parse_qs(address.query).items()})
        elif address.path in self.server.scans:
            self._send(200, self.server.scans[address.path])
        else:
            self._error(404)

    def do_POST(self):
        wanted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["identifiers"]
        if self._refused():
            return
        if len(wanted) > MOST_IDENTIFIERS or self.headers["Content-Type"] != "application/json":
            self._error(422)
            return
        found = [
            next((it for it in self.server.cards if each.items() <= it.items()), None) for each in wanted
        ]
        missing = [each for each, card in zip(wanted, found, strict=True) if card is None]
        self._list(list(filter(None, found)), not_found=missing)

    def _search(self, query):
        terms = re.findall(r'!"([^"]+)"(?: set:(\w+))?', query["q"])
        cards = [
            card
            for card in self.server.cards
            if any(name in card["name"].split(" // ") and code in ("", card["set"]) for name, code in terms)
        ]
        key = "illustration_id" if query.get("unique") == "art" else "name"
        cards, page = list({card[key]: card for card in cards}.values()), int(query.get("page", 1))
        if len(query["q"]) > LONGEST_QUERY or not cards:
            self._error(400 if cards else 404)
            return
        following = f"{self.server.url}/cards/search?{urlencode(query | {'page': page + 1})}"
        self._list(cards[(page - 1) * PAGE :][:PAGE], has_more=len(cards) > page * PAGE, next_page=following)

    def _refused(self):
        self.server.heard.append((self.path, time.monotonic(), self.headers))
        is_polite = self.headers["Accept"] and not self.headers["User-Agent"].startswith("Python")
        if status := self.server.faults.get(len(self.server.heard)) if is_polite else 400:
            self._error(status)
        return bool(status)

    def _list(self, cards, **more):
        self._send(200, json.dumps({"object": "list", "data": cards, **more}).encode())

    def _error(self, status):
        self._send(status, json.dumps({"object": "error", "status": status}).encode())

    def _send(self, status, content):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
