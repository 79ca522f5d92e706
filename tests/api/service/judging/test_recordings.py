"""A fault in one frame loses nothing else."""

import pytest

from api.service.judging import recordings
from api.store.errors import StoreError
from tests import scripted
from vision.video.errors import SourceError
from vision.video.recording import Recording


@pytest.fixture
def judge(tmp_path, monkeypatch):
    monkeypatch.setattr(scripted.Judge, "why_none", scripted.NO_JUMP, raising=False)
    monkeypatch.setattr(recordings, "TableJudge", lambda _, trusting, **__: scripted.Judge(trusting))

    def outcomes(*cues, on_judged=lambda _: None):
        found = []
        video = scripted.video(tmp_path / "throws.mp4", *cues)
        report = recordings.judge_recording(
            video, None, on_judged=lambda it: (found.append(it), on_judged(it))
        )
        return [each.measurement.outcome for each in found], report.warnings

    return outcomes


def test_the_calls_before_a_defect_and_after_it_are_kept_with_a_warning(judge):
    found, [warning] = judge("cleared", "defect", *[None] * 4, "failed")
    assert found == ["cleared", "failed"] and "0.2 s" in warning and "ZeroDivisionError" in warning


def test_a_defect_in_one_call_s_evidence_spares_the_next(judge):
    found, warnings = judge("cleared", "failed", on_judged=lambda _: 1 / 0)
    assert (found, len(warnings)) == (["cleared", "failed"], 2)


def test_a_store_that_fails_is_not_passed_off_as_a_warning(judge):
    def full(_):
        raise StoreError("the disk is full")

    with pytest.raises(StoreError):
        judge("cleared", on_judged=full)


def test_a_file_that_goes_bad_is_an_error_only_until_it_has_given_a_call(judge, monkeypatch):
    def going_bad(recording, frames=Recording.__iter__):
        yield from frames(recording)
        raise SourceError("the video is too long")

    monkeypatch.setattr(Recording, "__iter__", going_bad)
    found, [warning] = judge("cleared")
    assert found == ["cleared"] and "too long" in warning
    with pytest.raises(SourceError):
        judge()
