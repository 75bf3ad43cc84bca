"""Writes the files that a user of one release may have stored, into a folder named for that release.

Run it with that release's Python, from outside this checkout. Never write a folder anew with a later build:
the tests prove that what the release itself wrote still opens.

    python3 -m venv /tmp/old && /tmp/old/bin/pip install "git+file://$PWD@b9ac7be"  # 0.1.0
    /tmp/old/bin/python tests/released/make.py
"""

import json
import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import w2v
from w2v.events import EpochEnded, Training

TOPICS = ["garden", "harbour", "kitchen", "żółw", "música", "winter"]
STOPPED_IN_EPOCH = 3
# What is not named here is left at the release's default, as a user would leave it.
RUNS = {
    "plain": {"threads": 1, "sample": 0},
    "deterministic": {"threads": 2, "deterministic": True, "skipgram": True, "epochs": 6, "sample": 0},
    "subwords": {"threads": 1, "subwords": True, "buckets": 500, "hs": True, "epochs": 6, "sample": 0},
    "preset": {"threads": 1, "preset": "fast", "sample": 0.01},
}
SIZE = 12


class Stop(Exception):
    pass


def text() -> str:
    """Lines of one topic each, with some phrases, some rare words, and a word that is always alone."""
    generator, lines = random.Random(0), []
    for number in range(900):
        topic = generator.choice(TOPICS)
        words = [f"{topic}{generator.randrange(16)}" for _ in range(generator.randrange(4, 12))]
        if number % 10 == 0:
            words.insert(2, generator.choice(["new york", "new york times", "São Paulo"]))
        if number % 20 == 0:
            words.append(f"rare{generator.randrange(20)}")
        lines.append("alone" if number % 100 == 1 else " ".join(words))
    return "\n".join(lines) + "\n"


def interrupt(name: str, options: dict) -> None:
    """Leaves the checkpoint from before that epoch, or from its midst for a deterministic run."""
    reports = []

    def stop(event) -> None:
        if isinstance(event, Training) and event.epoch == STOPPED_IN_EPOCH:
            reports.append(event)
            if len(reports) == 20 or not options.get("deterministic"):
                raise Stop

    with suppress(Stop):
        w2v.train(
            "text.txt", size=SIZE, checkpoint=f"{name}.state", checkpoint_every=0, progress=stop, **options
        )


def run(line: str) -> None:
    subprocess.run(line, shell=True, check=True, env={"PATH": str(Path(sys.executable).parent)})


def main() -> None:
    folder = Path(__file__).resolve().parent / w2v.__version__
    folder.mkdir()
    os.chdir(folder)
    Path("text.txt").write_text(text(), "utf-8")

    runs = {}
    for name, options in RUNS.items():
        events = []
        finished = "finished.state" if name == "plain" else None
        w2v.train(
            "text.txt", f"{name}.bin", size=SIZE, checkpoint=finished, progress=events.append, **options
        )
        interrupt(name, options)
        losses = [event.loss for event in events if isinstance(event, EpochEnded)]
        runs[name] = {"options": {"size": SIZE, **options}, "stopped_in": STOPPED_IN_EPOCH, "losses": losses}
    Path("runs.json").write_text(json.dumps(runs, indent=1) + "\n")

    train = f"-train text.txt -size {SIZE} -threads 1 -sample 0 -debug 0"
    run(f"word2vec {train} -output classic.bin -binary 1 --seed 2 --checkpoint classic.state")
    translate = "w2v translate plain.bin classic.bin"
    run(f"{translate} --identical --save-map plain-classic.map")
    run(f"{translate} --map plain-classic.map garden3 żółw7 --top 3 --json > translations.jsonl")
    run(
        "w2v phrases text.txt -o phrased.txt --lowercase -threshold 20 -threshold 20 --save-table phrases.tsv"
    )


if __name__ == "__main__":
    main()
