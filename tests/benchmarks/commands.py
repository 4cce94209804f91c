"""Every command as a user runs it, start-up included, on simulated tables of eight inputs."""

import os
import subprocess
import sys
import tempfile
from time import perf_counter

import numpy as np
import pandas as pd

import fatiguelife

SIZES = (30, 300, 3000)
CASE = "Smax=0.75 R=0.2 frequency=5 strength=50 age=40 voids=3 water=0.4 mix=A"
COMMANDS = {
    "inspect tests.csv": "",
    "train tests.csv -o p.flife": "3 / 10 / 60 s; 1 GB",
    f"predict p.flife --set {CASE}": "0.5 s",
    "predict p.flife cases.csv -o out.csv": "",
    "augment tests.csv --multiple 100 -o out.csv": "",
    "curve p.flife -o out.png": "",
    "sn-fit tests.csv": "",
    "damage p.flife spectrum.csv": "",
    "explain p.flife": "",
    "export p.flife -o out.pdf": "",
    "export p.flife -o out.xlsx": "",
}


def simulated(rows, seed=0):
    rng = np.random.default_rng([rows, seed])
    table = pd.DataFrame(
        {
            "Smax": rng.uniform(0.6, 0.9, rows).round(3),
            "R": rng.choice([0.1, 0.2, 0.5], rows),
            "frequency": rng.choice([1, 5, 10], rows),
            "strength": rng.uniform(30, 90, rows).round(1),
            "age": rng.lognormal(3.7, 0.5, rows).round(),
            "voids": rng.uniform(1, 6, rows).round(1),
            "water": rng.uniform(0.3, 0.55, rows).round(2),
            "mix": np.resize(list("ABC"), rows),
        }
    )
    life = (
        12 * (1 - table.Smax) / (1 - table.R) ** 0.5 + 0.3 * np.log(table.frequency) - 0.1 * table.voids + 1
    )
    return table.assign(cycles=(10 ** (life + rng.normal(0, 0.3, rows))).round() + 1)


def run(command, folder):
    """Seconds, and the peak memory in MB."""
    start = perf_counter()
    program = [
        sys.executable,
        "-c",
        "import sys; from fatiguelife_app.cli.main import main; sys.exit(main())",
    ]
    with subprocess.Popen(
        program + command.split(), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as child:
        notes = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, notes
    return perf_counter() - start, usage.ru_maxrss / 1000


def measure():
    results, in_python = {command: [] for command in COMMANDS}, []
    fatiguelife.train(simulated(10), method="linear")  # loads the libraries
    for rows in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            simulated(rows).to_csv(f"{folder}/tests.csv", index=False)
            simulated(100_000, 1).drop(columns="cycles").to_csv(f"{folder}/cases.csv", index=False)
            simulated(20, 2).assign(cycles=10).to_csv(f"{folder}/spectrum.csv", index=False)
            for command in COMMANDS:
                results[command].append(run(command, folder))
        start = perf_counter()
        fatiguelife.train(simulated(rows))
        in_python.append(perf_counter() - start)
    yield (
        "`train()` in Python, 30 / 300 / 3,000 rows",
        f"{' / '.join(f'{t:.1f}' for t in in_python)} s",
        "",
        "3 / 10 / 60 s",
    )
    for command, target in COMMANDS.items():
        seconds, memory = zip(*results[command], strict=True)
        shown = command.replace(CASE, "…").replace("cases.csv", "100000-cases.csv")
        yield f"`{shown}`", f"{' / '.join(f'{t:.2f}' for t in seconds)} s; {max(memory):.0f} MB", "", target
