"""What may have been a throw, until the players say. And what they said was none, to learn from."""

from collections.abc import Mapping
from pathlib import Path

from api.store.evidence import EvidenceFiles, Part
from api.store.files import Scratch
from api.store.record_files import RecordFiles
from api.store.records import CallRecord


class QuestionStore(RecordFiles):
    """Each is the record that a yes would put in the history."""

    def __init__(self, folder: Path, scratch: Scratch, evidence: EvidenceFiles) -> None:
        super().__init__(folder, ".question", scratch)
        self._evidence = evidence
        self._answers = folder / "answers"
        self._answers.mkdir(exist_ok=True)

    def add(self, record: CallRecord, files: Mapping[Part, bytes]) -> None:
        with self._evidence.ahead_of_call(record.id):
            for part, content in files.items():
                self._evidence.write(record.id, part, content)
            self.keep(record)

    def forget(self, call_id: str) -> None:
        """With its pictures and videos."""
        self._evidence.forget(call_id)
        self.drop(call_id)

    def keep_answer(self, call_id: str, truth_json: bytes) -> None:
        self._scratch.write(self._answers / f"{call_id}.truth.json", truth_json)
