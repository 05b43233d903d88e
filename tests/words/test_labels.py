import gdanim
from gdanim.words.catalogue import Words
from gdanim.words.labels import labels, picture_labels


def descend(theta, gradient, lr, state):
    return theta - lr * gradient, state


def adam(theta, gradient, lr, state):
    return descend(theta, gradient, lr, state)


def test_pictures_give_optimizers_proper_names_and_reports_their_keys():
    optimizers = ["gd", "rmsprop", lambda theta, g, lr, state: descend(theta, g, lr, state), adam]
    runs = gdanim.race(landscape="bowl", optimizer=optimizers, lr=0.1, steps=2)
    assert picture_labels(runs, Words()) == ["plain", "RMSProp", "your rule", "adam"]
    assert labels(runs) == ["gd", "rmsprop", "<lambda>", "adam"]


def test_a_rate_is_left_out_unless_it_is_all_that_there_is():
    specs = ["optimizer=adam lr=0.1", "optimizer=adam lr=0.2", "lr=0.3", "lr=0.3"]
    runs = gdanim.race(landscape="bowl", run=specs, steps=2)
    assert picture_labels(runs, Words(), leave_out=["lr"]) == ["Adam", "Adam", "plain #3", "plain #4"]
    assert picture_labels(runs[:2], Words(), leave_out=["lr"]) == ["α = 0.1", "α = 0.2"]


def test_numbers_in_labels_have_the_languages_marks():
    runs = gdanim.race(landscape="bowl", start=[(-1.5, 2), (1, 0.25)], steps=2)
    assert [label.split(" ", 1)[1] for label in picture_labels(runs, Words(language="fr"))] == [
        "(−1,5; 2)",
        "(1; 0,25)",
    ]
    assert labels(runs) == ["from (-1.5, 2)", "from (1, 0.25)"]
