"""The table's token: made once, kept across restarts, renewed on request, and never logged."""

import hashlib
import hmac
import secrets

from api.service.errors import ConflictError
from api.store.store import Store
from referee.refusal import Refusal

TOKEN_BYTES = 16  # beyond guessing, and still a small QR code
WATCHING_KEY_DIGITS = 20


class Pairing:
    def __init__(self, store: Store, given_token: str | None = None) -> None:
        """A token that the user gives is used as it is, and is not written to the disk."""
        if given_token is not None and not _fits_a_header(given_token):
            raise Refusal("the token must be ASCII letters, digits or punctuation, without spaces")
        self.given = given_token is not None
        self.token = given_token or self._saved(store) or self._fresh(store)
        self._store = store

    @property
    def cookie(self) -> str:
        """Derived from the token, because browsers also show a cookie to the laptop's other ports."""
        return self._derived(b"paired phone")

    @property
    def watching_key(self) -> str:
        """The token cannot be worked out from it, and it is short enough to type on a television."""
        return self._derived(b"big screen")[:WATCHING_KEY_DIGITS]

    def accepts_token(self, offered: str) -> bool:
        return _same(offered, self.token)

    def accepts_cookie(self, offered: str) -> bool:
        return _same(offered, self.cookie)

    def accepts_watching_key(self, offered: str) -> bool:
        return _same(offered, self.watching_key)

    def renew(self) -> None:
        if self.given:
            raise ConflictError("the token was given when the server started: restart it with another")
        self.token = self._fresh(self._store)

    def _derived(self, purpose: bytes) -> str:
        return hmac.new(self.token.encode(), purpose, hashlib.sha256).hexdigest()

    @staticmethod
    def _saved(store: Store) -> str | None:
        try:
            token = store.token_path.read_text("ascii").strip()
        except (OSError, UnicodeError):
            return None
        return token if _fits_a_header(token) else None

    @staticmethod
    def _fresh(store: Store) -> str:
        token = secrets.token_urlsafe(TOKEN_BYTES)
        store.scratch.write(store.token_path, token.encode())
        return token


def _fits_a_header(token: str) -> bool:
    return bool(token) and all("!" <= letter <= "~" for letter in token)


def _same(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())
