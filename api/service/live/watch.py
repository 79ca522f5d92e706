"""One view of the table, from its first frame until the camera or the picture's shape changes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from api.service.judging.table_judge import TableJudge


@dataclass(eq=False, slots=True)
class Watch:
    spec: str
    size_px: tuple[int, int]
    judge: TableJudge
    call_ids: dict[str, str] = field(default_factory=dict)  # by the judge's key for each throw
