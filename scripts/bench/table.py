"""Times the jobs, and prints a row of docs/performance.md for each."""

import json
import os
import re
import shlex
from pathlib import Path
from statistics import median

import click

from bench.jobs import INPUTS, JOBS, Job
from bench.measure import FILE, Run, install_c_tools, run

GIVEN = {
    "corpus": "English text, normalised.",
    "other": "Text in another language.",
    "dictionary": "Word pairs from the first language to the other.",
    "prose": "Raw, cased text.",
    "pairs": "Word pairs with ratings.",
    "lexicon": "A word and its related words on each line.",
}
LONG_SECONDS = 20  # a longer command is run once
LONG_RUNS = Path("long-runs.json")  # those of the peers, which serve every later job that names them


def _given_files(command):
    for name, meaning in reversed(GIVEN.items()):
        command = click.option(f"--{name}", type=FILE, help=meaning)(command)
    return command


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("pattern", default="")
@_given_files
@click.option("--rounds", default=3)
@click.option("--no-peers", is_flag=True, help="Time w2v alone.")
def table(folder: Path, pattern: str, rounds: int, no_peers: bool, **given: Path | None) -> None:
    """Time the jobs whose names match PATTERN. FOLDER keeps their inputs, and the peers' long runs."""
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    for name, path in given.items():
        if path:
            Path(f"{name}.txt").unlink(missing_ok=True)
            Path(f"{name}.txt").symlink_to(path)
    install_c_tools()
    for job in JOBS:
        if re.search(pattern, job.name):
            click.echo(_row(job, {} if no_peers else job.peers, rounds))


def _row(job: Job, peers: dict[str, str], rounds: int) -> str:
    def score(side: str) -> str:
        return run(f"peer accuracy {side}{job.scored}").stdout.strip() if job.scored else ""

    def run_peer(line: str) -> tuple[Run, str]:
        kept = json.loads(LONG_RUNS.read_text()) if LONG_RUNS.exists() else {}
        if line in kept:
            return Run(*kept[line][:2], ""), kept[line][2]
        result, accuracy = run(line), score("theirs")
        if result.seconds > LONG_SECONDS:
            LONG_RUNS.write_text(json.dumps(kept | {line: [result.seconds, result.megabytes, accuracy]}))
        return result, accuracy

    command = job.command if "w2v " in job.command else f"w2v {job.command}"
    _make_inputs(" ".join([command, *peers.values()]))
    commands, calls, others = [], [], {name: [] for name in peers}
    for _ in range(rounds):
        commands.append(run(command))
        for name, line in peers.items():
            others[name].append(run_peer(line))
        calls.append(run(f"python -c {shlex.quote(f'import w2v; {job.call}')}"))
        if commands[0].seconds > LONG_SECONDS:
            break
    cells = [job.name, _figures(commands), f"{_seconds(calls):.3g} s", "", "", score("ours")]
    if peers:
        name = min(others, key=lambda name: _seconds([result for result, _ in others[name]]))
        theirs = [result for result, _ in others[name]]
        ratio = median(their.seconds / our.seconds for our, their in zip(commands, theirs, strict=True))
        cells[3:5] = f"{name} {_figures(theirs)}", f"{ratio:.{1 if ratio >= 1 else 2}f}"
        cells[5] += f", {others[name][-1][1]}" * bool(job.scored)
    return f"| {' | '.join(cells)} |"


def _make_inputs(line: str) -> None:
    for name in re.findall(r"[\w.]+", line):
        if name in INPUTS and not Path(name).exists():
            _make_inputs(INPUTS[name].replace(name, ""))
            run(INPUTS[name])


def _seconds(runs: list[Run]) -> float:
    return median(result.seconds for result in runs)


def _figures(runs: list[Run]) -> str:
    seconds = _seconds(runs)
    return f"{seconds:{',.0f' if seconds >= 100 else '.3g'}} s, {max(r.megabytes for r in runs):,.0f} MB"
