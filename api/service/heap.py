"""glibc keeps freed memory, thread by thread, which over an evening comes to hundreds of megabytes."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
OWN_PAGES_FROM_BYTES = 6 * 1000**2  # a picture of 1080p: those leave holes that nothing else fills
SPARE_BYTES = 48 * 1000**2  # a look back takes and frees as much, and each page that comes back costs a fault

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_compact() -> None:
    if _GLIBC:
        _GLIBC.mallopt(M_ARENA_MAX, 1)
        _GLIBC.mallopt(M_MMAP_THRESHOLD, OWN_PAGES_FROM_BYTES)
        _GLIBC.mallopt(M_TRIM_THRESHOLD, SPARE_BYTES)


def give_back() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
