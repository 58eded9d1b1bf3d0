"""Writes reference.json: generated tables, and what scikit-learn predicts for their last rows."""
import json
import sys

import numpy as np
import sklearn
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR, OneClassSVM
from sklearn.tree import DecisionTreeRegressor

HELD = 8
random = np.random.default_rng(1)


def table(rows, columns):
    x = random.normal(size=(rows + HELD, columns)).round(2)
    return x, (5 + x[:, 0] - 2 * np.sin(x[:, 1]) + x[:, 2] ** 2 / 2 + random.normal(size=len(x)) / 3).round(2)


x, y = table(60, 4)
wide, wide_y = table(10, 14)
blobs = x + 12 * (np.arange(len(x)) % 2)[:, None]
labels = (y > 6).astype(float)
TABLES = {"plain": (x, y), "units": ((x * [1, 100, 0.01, 5] + [0, 2000, 1, 0]).round(4), y), "wide": (wide, wide_y),
          "collinear": (np.column_stack([x, x[:, 0] + x[:, 1], x[:, 2], np.ones(len(x))]).round(2), y),
          "classes": (x, labels), "blobs": (blobs.round(2), labels * 0)}


def pearson(omega, sigma):
    return lambda a, b: (1 + (2 * euclidean_distances(a, b) * np.sqrt(2 ** (1 / omega) - 1) / sigma) ** 2) ** -omega


def predict(model):
    return lambda x, y, new: model.fit(x, y).predict(new)


def margin(model):
    return lambda x, y, new: model.fit(x, y).decision_function(new)


def risk(model):
    return lambda x, y, new: model.fit(x, y).predict_proba(new)[:, 1]


def bayes(x, y, new):
    return np.diff(GaussianNB().fit(x, y).predict_joint_log_proba(new))[:, 0]


def sphere(x, y, new):
    """With an RBF kernel, the one-class SVM has the weights of SVDD, times nu * rows."""
    clean = x[y == 0]
    return -np.log(OneClassSVM(gamma=0.2, nu=0.25, tol=1e-9).fit(clean).score_samples(new) / (0.25 * len(clean)))


def surprise(covariance):
    return lambda x, y, new: -GaussianMixture(2, covariance_type=covariance, reg_covar=0, random_state=0).fit(x).score_samples(new)


def standardised_linear(x, y, new):
    return LinearRegression().fit(scale(x), y).predict((new - x.mean(0)) / x.std(0))


CASES = [
    *((t, "linear", "", 1e-7, predict(LinearRegression())) for t in ["plain", "units", "collinear"]),
    ("wide", "linear", "", 1e-5, standardised_linear),
    *((t, "ridge", "alpha=3", 1e-7, predict(Ridge(3))) for t in ["plain", "units", "collinear", "wide"]),
    *((t, "lasso", "alpha=0.1", 1e-4, predict(Lasso(0.1, tol=1e-12, max_iter=10**5))) for t in ["plain", "units", "collinear", "wide"]),
    *(("plain", "svr", settings, 5e-3, predict(SVR(tol=1e-9, **peer))) for settings, peer in [
        ("c=10 gamma=0.3 epsilon=0.2", dict(C=10, gamma=0.3, epsilon=0.2)),
        ("c=0.01 gamma=0.3", dict(C=0.01, gamma=0.3)),
        ("kernel=linear", dict(kernel="linear")),
        ("kernel=poly degree=2 gamma=0.5 offset=1", dict(kernel="poly", degree=2, gamma=0.5, coef0=1)),
        ("kernel=tanh gamma=0.05 offset=-0.5", dict(kernel="sigmoid", gamma=0.05, coef0=-0.5)),
        ("kernel=puk sigma=3", dict(kernel=pearson(1, 3))),
        ("kernel=puk omega=2.5 sigma=4", dict(kernel=pearson(2.5, 4)))]),
    ("plain", "tree", "min-leaf=6", 1e-9, predict(DecisionTreeRegressor(min_samples_leaf=6, random_state=0))),
    ("plain", "boosting", "trees=20 depth=2 min-leaf=8", 1e-9, predict(GradientBoostingRegressor(n_estimators=20, max_depth=2, min_samples_leaf=8, random_state=0))),
    ("classes", "logistic", "c=0.5", 1e-6, risk(LogisticRegression(C=0.5, tol=1e-12))),
    ("classes", "svm", "c=5 gamma=0.2", 5e-3, margin(SVC(C=5, gamma=0.2, tol=1e-9))),
    ("classes", "svm", "gamma=0.2 balance=1", 5e-3, margin(SVC(gamma=0.2, class_weight="balanced", tol=1e-9))),
    ("classes", "bayes", "smoothing=1e-9", 1e-6, bayes),
    ("classes", "svdd", "gamma=0.2 reject=0.25", 5e-3, sphere),
    ("blobs", "gmm-dd", "smoothing=1e-9", 1e-5, surprise("full")),
    ("blobs", "gmm-dd", "smoothing=1e-9 covariance=diagonal", 1e-5, surprise("diag")),
]

json.dump({
    "source": f"scikit-learn {sklearn.__version__}",
    "tables": {name: {"columns": x.T.tolist(), "target": y.tolist()} for name, (x, y) in TABLES.items()},
    "cases": [{"table": t, "kind": kind, "settings": settings, "tolerance": tolerance,
               "want": run(TABLES[t][0][:-HELD], TABLES[t][1][:-HELD], TABLES[t][0][-HELD:]).round(11).tolist()}
              for t, kind, settings, tolerance, run in CASES],
}, sys.stdout, separators=(",", ":"))
print()
