"""The text that names a live source: a number, an address or a path. It loads no vision library."""

from urllib.parse import urlsplit

WEBCAM_SCHEME = "webcam://"  # then its name
PHONE_SCHEME = "phone://"  # then the id that its page made up
CALL_SCHEME = PHONE_SCHEME + "call-"  # a shared tab comes by the same feed


def is_number(spec: str) -> bool:
    return spec.isdecimal() and len(spec) <= 3


def is_webcam(spec: str) -> bool:
    return is_number(spec) or spec.startswith(WEBCAM_SCHEME)


def is_phone(spec: str) -> bool:
    return spec.startswith(PHONE_SCHEME)


def is_call(spec: str) -> bool:
    return spec.startswith(CALL_SCHEME)


def is_file(spec: str) -> bool:
    """A file comes to an end; a camera or stream is worth opening again."""
    return not is_number(spec) and "://" not in spec


def without_secrets(url: str) -> str:
    """A stream's address may hold a password before its host, or a key in its query."""
    try:
        address = urlsplit(url)
    except ValueError:
        return "the stream"
    return f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"
