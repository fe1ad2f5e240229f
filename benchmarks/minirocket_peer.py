"""aeon's MiniRocket at its defaults, run in its own environment on windows and folds saved as arrays."""

import json
import sys
from time import perf_counter

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier

task = np.load(sys.argv[1])
windows, classes, right = task["windows"], task["classes"], []
MiniRocketClassifier().fit(windows[:4], np.arange(4) % 2).predict(windows[:2])  # compiled before it is timed
start = perf_counter()
for is_test in task["is_test"]:
    model = MiniRocketClassifier(random_state=0).fit(windows[~is_test], classes[~is_test])
    right.append(model.predict(windows[is_test]) == classes[is_test])
print(json.dumps({"seconds": perf_counter() - start, "accuracy": np.concatenate(right).mean()}))
