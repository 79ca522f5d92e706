"""The demo's fold, with the real judge from the camera to the record."""

import pytest

from api.cli.demo_clips import fold_clip
from api.cli.demo_fold import DemoFold, question_in
from api.service.judging.pipeline import Pipeline
from tests.serving import ThreadServer, wait_for

pytestmark = pytest.mark.slow


def test_without_a_server_it_prints_the_question():
    assert question_in(fold_clip(), Pipeline()) == "Folded: now 2/2?"


def test_the_phones_are_asked_and_no_jump_is_called(tmp_path):
    demo = DemoFold(fold_clip())

    def asked():
        demo.point(server.table)
        return [item for item in server.get("/contortionists")["items"] if item["folded_to"]]

    with ThreadServer(tmp_path, fold_clip(), real=True) as server:
        [token] = wait_for(asked, "the question")
        assert (token["owner"], token["size"], token["folded_to"]) == ("Red", "4/4", "2/2")
        assert server.api.post(f"/contortionists/{token['id']}/reading").json()["size"] == "2/2"
        server.wait_for_state("ended")
        assert server.verdicts() == []
