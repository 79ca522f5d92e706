"""Saves generated films with a truth.json, so that they are rendered once and scored many times."""

import json
from dataclasses import asdict

from tests import generated
from tests.grading import judge_pictures, labelled_clips, timed_pictures
from tests.media import encode

# The quickest preset, with the deblocking that every camera's encoder has.
QUICK_H264 = {"preset": "ultrafast", "crf": "23", "x264-params": "deblock=0,0"}


def keep_jump(folder, number, kind, seed, midgame):
    """Returns its entry for the truth.json."""
    truth, frames, looks = generated.film_jump(number, kind, seed, midgame=midgame)
    name = _write(folder, f"jump-{seed}-{number:03}.mp4", frames)
    return {
        "file": name,
        "kind": "+".join([kind, "midgame" if midgame else "tidy", *looks]),
        "attempts": truth,
    }


def keep_minute(folder, number, seed):
    """Returns its entry for the truth.json."""
    play, frames = generated.film_minute(number, seed)
    name = _write(folder, f"play-{seed}-{number:03}.mp4", frames)
    return {"file": name, "kind": "play", "attempts": [], "actions": [asdict(each) for each in play.actions]}


def judge_jump(folder, number, kind, seed, midgame):
    """As `generated.judge_jump`, for a film that was kept."""
    entry, verdicts = _judged(folder / f"jump-{seed}-{number:03}.mp4")
    return entry["attempts"], verdicts, entry["kind"].split("+")[2:]


def judge_minute(folder, number, seed):
    """As `generated.judge_minute`, for a film that was kept."""
    return [(verdict, "in play") for verdict in _judged(folder / f"play-{seed}-{number:03}.mp4")[1]]


def _judged(path):
    judged = judge_pictures(timed_pictures(path))
    return dict(labelled_clips(path.parent))[path], [each.verdict for each in judged]


def list_in(folder, entries):
    """Add each entry to the folder's truth.json as it comes, in place of any for the same file."""
    path = folder / "truth.json"
    clips = {clip["file"]: clip for _, clip in labelled_clips(folder)} if path.exists() else {}
    for entry in entries:
        clips[entry["file"]] = entry
        lines = ",\n".join(map(json.dumps, clips.values()))
        path.write_text(f'{{"version": 1, "clips": [\n{lines}\n]}}\n', encoding="utf-8")
        print(entry["file"], entry["kind"], flush=True)


def _write(folder, name, frames):
    folder.mkdir(parents=True, exist_ok=True)
    return encode(folder / name, frames, options=QUICK_H264).name
