"""scikit-learn's partial_fit on three classes."""

from sklearn.datasets import make_blobs
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss

import gdanim

x, y = make_blobs(240, centers=[(1, 1), (5, 2), (2.5, 5)], random_state=0)
model = SGDClassifier("log_loss", learning_rate="constant", eta0=0.001, random_state=0)

recorder = gdanim.Recorder(x, y)
for _ in range(80):
    model.partial_fit(x, y, classes=[0, 1, 2])
    recorder.record(cost=log_loss(y, model.predict_proba(x)), predict=model.predict_proba)

gdanim.animate(recorder.history(), title="SGDClassifier, epoch by epoch").save("scikit-learn.gif")
