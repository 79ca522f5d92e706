import json
import subprocess
import sys

from typer.testing import CliRunner

from api.cli.app import app
from api.cli.rules import QuestionName
from api.service.rules.questions import QUESTIONS
from referee.rulings import RULINGS

ASKED = '{"card": "Endless One", "x": 2}'


def run(*arguments, **options):
    return CliRunner().invoke(app, ["rules", *map(str, arguments)], **options)


def test_it_offers_every_question():
    assert list(QuestionName) == list(QUESTIONS)


def test_people_get_the_summary_and_the_rulings_in_words():
    result = run("x", "-", input=ASKED.encode("utf-16"))
    assert result.exit_code == 0
    assert "enters with 2 +1/+1 counters" in result.stdout
    assert RULINGS["X1"].text in result.stdout


def test_a_bad_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "good.json").write_text(ASKED)
    result = run("x", tmp_path / "absent.json", tmp_path / "good.json", "--json")
    absent, good = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert absent == {
        "file": str(tmp_path / "absent.json"),
        "error": "cannot be read: no such file or directory",
    }
    assert good["counters"] == 2


def test_an_unknown_question_is_a_wrong_call():
    assert run("leap", "-").exit_code == 2


def test_a_faulty_catalogue_is_reported_for_each_file(tmp_path):
    (tmp_path / "cards.json").write_text("[]")
    result = run("x", "-", "--json", "--catalogue", tmp_path / "cards.json", input=ASKED)
    assert result.exit_code == 1
    assert "cards.json: should be a JSON object" in json.loads(result.stdout)["error"]


def test_it_loads_no_vision_or_web_library():
    command = [sys.executable, "-X", "importtime", "-m", "api.cli", "rules", "x", "-"]
    done = subprocess.run(command, input=ASKED, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "referee.desk.x_value" in loaded
    assert not loaded & {"cv2", "numpy", "av", "mediapipe", "PIL", "fastapi", "uvicorn"}
