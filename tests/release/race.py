"""Times 1,500 game seconds of the yardstick here and in a release, the two taking turns.

    git worktree add ../released d90538d && pip install tomli-w
    python tests/release/race.py ../released

Both breed the same genomes, so they do the same work; it says so if they do not.
"""

import subprocess
import sys
from pathlib import Path

TURNS, TICKS = 150, 300

RUNNER = f"""
import sys, time, zlib
from game.lab.benchmarks import yardstick_drill
for warming in True, False:
    drill = yardstick_drill(int(sys.argv[1]))
    for _ in range(3_000 * warming):
        drill.tick()
for _ in sys.stdin:
    start = time.process_time()
    for _ in range({TICKS}):
        drill.tick()
    seconds = time.process_time() - start
    weights = b"".join(genome.links["weight"].tobytes() for genome in drill.squad.genomes)
    print(seconds, zlib.crc32(weights), flush=True)
"""


def take_turn(runner):
    print(file=runner.stdin, flush=True)
    seconds, genomes = runner.stdout.readline().split()
    return float(seconds), genomes


def race(release, seed):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", RUNNER, str(seed)]
    with (
        subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as here,
        subprocess.Popen(command, cwd=release, **pipes) as there,
    ):
        turns = [(take_turn(here), take_turn(there)) for _ in range(TURNS)]
    ours, theirs = (1e6 * sum(turn[side][0] for turn in turns) / TURNS / TICKS for side in (0, 1))
    alike = all(one[1] == other[1] for one, other in turns)
    times = f"{ours:.1f} µs a tick here, and {theirs:.1f} there: {theirs / ours:.2f} times as fast"
    print(f"Seed {seed}: {times}{'' if alike else ', but with other genomes'}")


if __name__ == "__main__":
    for seed in range(100, 105):
        race(sys.argv[1], seed)
