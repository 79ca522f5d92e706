"""glibc keeps freed memory, thread by thread, which over an evening comes to hundreds of megabytes."""

import ctypes
import platform

M_ARENA_MAX = -8

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_between_threads() -> None:
    if _GLIBC:
        _GLIBC.mallopt(M_ARENA_MAX, 1)


def give_back() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
