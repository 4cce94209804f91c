"""What `start.py` runs where there is no display: train on the fatigue example, and predict one case."""

import fatiguelife
from fatiguelife_resources.examples import EXAMPLES

example = EXAMPLES["fatigue"]
print(f"There is no display, so here is the example: {example.label}. {example.credit}\n", flush=True)
dataset = fatiguelife.read(example.path)
model = fatiguelife.train(dataset)
case = zip(dataset.inputs, dataset.typical_case()[:, None], strict=True)
print(*model.finding().sentences, sep="\n", end="\n\n")
print(model.predict({variable.name: variable.shown(value) for variable, value in case}))
print("\nFor your own tables, see: .venv/bin/fatiguelife --help")
