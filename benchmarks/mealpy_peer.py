"""The usual way to an MPA-SVM, run in mealpy's own environment. Prints its time and test accuracy."""

import sys
from time import perf_counter

import numpy as np
from mealpy import MPA, FloatVar
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

data = np.load(sys.argv[1])
start = perf_counter()
scaler = MinMaxScaler().fit(data["train"])
train, labels = scaler.transform(data["train"]), data["train_labels"]
problem = {
    "obj_func": lambda x: 1 - cross_val_score(SVC(C=x[0], gamma=x[1]), train, labels, cv=3).mean(),
    "bounds": FloatVar(lb=[0.001, 0.001], ub=[100, 100]),
    "minmax": "min",
    "log_to": None,
}
c, gamma = MPA.OriginalMPA(epoch=100, pop_size=20).solve(problem, seed=int(sys.argv[2])).solution
model = SVC(C=c, gamma=gamma).fit(train, labels)
print(perf_counter() - start, model.score(scaler.transform(data["test"]), data["test_labels"]))
