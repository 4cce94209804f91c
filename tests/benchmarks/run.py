"""Print the benchmarks as one Markdown table: `python tests/benchmarks/run.py [NAME …]`."""

import sys
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent))

if __name__ == "__main__":
    names = [path.stem for path in sorted(HERE.glob("*.py")) if "\ndef measure(" in path.read_text("utf-8")]
    print("| What | FatigueLife | Peer | Target |\n| --- | --- | --- | --- |")
    for name in sys.argv[1:] or names:
        for row in import_module(name).measure():
            print(f"| {' | '.join(row)} |", flush=True)
