"""Training logs. The layouts are those that Keras 3 and Lightning 2 write with their CSVLoggers."""

import numpy as np
import pandas as pd
import pytest
from recording.pictures import assert_same_pictures, words
from support import cli_json, refusal, run_cli

import gdanim

KERAS = """epoch,accuracy,loss,val_accuracy,val_loss
0,0.52,0.91,0.55,0.84
1,0.68,0.66,0.70,0.63
2,0.79,0.48,0.77,0.52
3,0.86,0.36,0.80,0.49
4,0.91,0.27,0.81,0.53
"""
LOSS, VAL_LOSS = [0.91, 0.66, 0.48, 0.36, 0.27], [0.84, 0.63, 0.52, 0.49, 0.53]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def replayed(text, **options):
    with open("log.csv", "w", encoding="utf-8", newline="") as file:
        file.write(text)
    (run,) = gdanim.replay("log.csv", **options)
    return run


def validation_of(run):
    pairs = zip(run.validation_iterations.tolist(), run.validation_cost.tolist(), strict=True)
    return {step: cost for step, cost in pairs if not np.isnan(cost)}


def lightning(*rows):
    """Each row has only what was logged in one call, under a sorted header."""
    return pd.DataFrame(rows, dtype=object).sort_index(axis=1).to_csv(index=False)


def fitting(epochs, per_epoch, every, by_step=None, by_epoch=None, validation="val_loss"):
    rows = []
    for step in range(epochs * per_epoch):
        at = {"epoch": step // per_epoch, "step": step}
        if by_step and (step + 1) % every == 0:
            rows += [{"step": step, "lr-Adam": 0.003}, at | {by_step: 50 / (50 + step)}]
        if (step + 1) % per_epoch == 0:
            rows += [at | {validation: 60 / (50 + step), "val_acc": 0.7}] * bool(validation)
            rows += [at | {by_epoch: 55 / (50 + step)}] * bool(by_epoch)
    return [*rows, {"epoch": epochs, "step": epochs * per_epoch, "test_loss": 9.0}]


@pytest.mark.parametrize(
    "text",
    [
        KERAS,
        KERAS.replace("\n", "\r\n"),
        KERAS.replace(",", ";"),
        KERAS.replace(",", "\t"),
        "\ufeff" + KERAS.replace(",", ";").replace(".", ","),
        "".join(f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(KERAS.splitlines())),
        "epoch,f1_score,loss,val_loss\n"
        + "".join(f'{n},"""[0.4, 0.3]""",{LOSS[n]},{VAL_LOSS[n]}\n' for n in range(5)),
        KERAS.replace("val_accuracy", "box_loss").replace("accuracy", "class_loss"),
        KERAS.replace("epoch", "Epoch").replace("val_loss", "Valid Loss").replace("loss", "TrainLoss"),
        KERAS.replace("val_loss", "test_loss").replace(",loss", ",train_loss"),
    ],
)
def test_a_keras_log_however_it_was_saved(text):
    run = replayed(text)
    assert (run.cost.tolist(), run.validation_cost.tolist()) == (LOSS, VAL_LOSS)
    assert (run.unit, run.steps, run.best_iteration, run.dataset) == ("epoch", 4, 3, None)


def test_the_picture_and_the_report_count_epochs():
    shown = words(replayed(KERAS))
    assert all(
        each in shown for each in ("epoch 4", "lowest at epoch 3", "training 0.270", "validation 0.530")
    )
    assert "step" not in shown + gdanim.animate(replayed(KERAS)).scene().alt_text
    report = run_cli("render", "--replay", "log.csv", "--frames", 2).stdout
    assert "at epoch 4" in report and "at epoch 3" in report and "step" not in report
    result = cli_json("render", "--replay", "log.csv", "--frames", 2, "--caption", "3: {cost} here")
    assert (result["x"], result["runs"][0]["final_cost"]) == (None, 0.27)
    assert result["beats"][0]["say"] == "0.360 here"


def test_keras_writes_na_where_it_did_not_validate():
    assert replayed("epoch,loss,val_loss\n0,3,NA\n1,2,NA\n").validation_cost is None
    assert validation_of(replayed("epoch,loss,val_loss\n0,3,NA\n1,2,2.5\n2,1,NA\n")) == {1: 2.5}


@pytest.mark.parametrize("lost", ["nan", "inf"])
def test_a_log_that_ends_in_nan_has_diverged(lost):
    run = replayed(KERAS + f"5,0.1,{lost},0.1,{lost}\n")
    assert (run.status, run.steps) == ("diverged", 4) and "after epoch 4" in run.notes[0]


def test_a_long_log_that_turns_to_nan_has_diverged_too():
    rows = [
        {"epoch": s // 100, "step": s, "train_loss": 1 / (1 + s) if s < 19_000 else "nan"}
        for s in range(20_000)
    ]
    run = replayed(lightning(*rows))
    assert (run.status, run.steps) == ("diverged", 18_999)


@pytest.mark.parametrize(
    "names", [("train_loss_step", "train_loss_epoch"), ("train/loss", None), ("loss", None)]
)
def test_a_lightning_log_by_step(names):
    run = replayed(lightning(*fitting(3, 38, 10, *names)))
    assert (run.unit, run.status, run.iterations.tolist()) == ("step", "stopped", list(range(9, 110, 10)))
    np.testing.assert_allclose(run.cost, 50 / (50 + run.iterations))
    assert validation_of(run) == pytest.approx({step: 60 / (50 + step) for step in (37, 75, 113)})
    assert "step 113" in words(run) and "epoch" not in words(run)


@pytest.mark.parametrize("names", [(None, "train_loss"), ("train_loss_step", "train_loss_epoch")])
def test_a_lightning_log_with_a_cost_for_each_epoch_and_no_more(names):
    after_training = {"epoch": 4, "step": 80, "val_loss": 0.01}
    run = replayed(lightning(*fitting(4, 20, 50, *names), after_training))
    ends = np.array([19, 39, 59, 79])
    assert (run.unit, run.steps) == ("epoch", 3)
    np.testing.assert_allclose([run.cost, run.validation_cost], [55 / (50 + ends), 60 / (50 + ends)])


def test_validation_batches_are_not_steps_of_training():
    batches = [{"step": step, "val_loss_step": 5.0} for step in range(400)]
    run = replayed(lightning(*fitting(2, 30, 5, "train_loss", validation="val_loss_epoch"), *batches))
    assert list(validation_of(run)) == [29, 59] and run.status == "stopped"


def test_a_validation_cost_alone_is_not_called_a_training_cost():
    run = replayed(lightning(*fitting(4, 20, 50)))
    assert "validation 0.465" in words(run) and "training 0" not in words(run)
    assert cli_json("render", "--replay", "log.csv", "--frames", 2)["runs"][0]["final_cost"] is None


def test_a_resumed_run_keeps_its_later_rows_and_opens_where_it_starts():
    run = replayed("epoch,loss\n100,9\n101,8\n102,7\n103,6\n102,7.5\n103,5\n")
    assert run.cost.tolist() == [9, 8, 7.5, 5] and "goes back" in run.notes[-1]
    scene = gdanim.animate(run).scene()
    assert scene.moments[[0, -1]].tolist() == [100, 103] and scene.figure.axes[0].get_xlim()[0] > 99


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epoch,loss\n0,3\n1,2\n0,1.5\n1,1\n", "'epoch' is 0 again after 1.*several runs"),
        ("epoch,loss\n0,3\n0,4\n1,2\n1,3\n", "several rows"),
        ("model,loss\na,5\na,4\nb,6\nb,2\n", "several runs: 'model' has 2"),
        ("seed,epoch,loss\n1,0,5\n1,1,4\n1,2,3\n2,1,6\n2,2,2\n", "several runs: 'seed' has 2"),
        ("step,d_loss,g_loss\n0,3,4\n1,2,5\n", "several costs: 'd_loss', 'g_loss'.*--y"),
        (
            "step,loss,val_loss/dataloader_idx_0,val_loss/dataloader_idx_1\n0,3,4,5\n1,2,3,4\n",
            "several costs",
        ),
        ("epoch,accuracy,val_accuracy\n0,0.5,0.4\n1,0.6,0.5\n", "no column of training costs"),
        ("epoch,step,test_loss\n0,0,0.4\n", "no column of training costs"),
        ("epoch,loss\n0,tensor(0.5)\n1,tensor(0.4)\n", "column 'loss'.*not a number"),
        ("epoch,loss\n0.5,3\n1.0,2\n", "whole number"),
        ("epoch,loss\n0,nan\n1,nan\n", "nothing to draw"),
        ("iteration,cost,theta0,theta1\n0,9,0,0\n1,4,1,2\n", "Name the data.*--y"),
    ],
)
def test_what_is_unclear_is_named(text, message):
    with pytest.raises(gdanim.InputError, match=message):
        replayed(text)


@pytest.mark.parametrize(
    ("text", "costs", "validation"),
    [
        ("epoch,phase,loss\n0,train,3\n0,val,4\n1,train,2\n1,val,5\n", {0: 3, 1: 2}, {0: 4, 1: 5}),
        ("step,split,loss\n0,Train,3\n1,Train,2\n1,Valid,9\n2,Train,1\n", {0: 3, 1: 2, 2: 1}, {1: 9}),
        ("mode,loss\neval,7\ntraining,3\ntraining,2\neval,5\n", {0: 3, 1: 2}, {0: 7, 1: 5}),
        ("epoch,set,loss\n0,train,3\n1,train,2\n0,val,4\n1,val,5\n1,test,8\n", {0: 3, 1: 2}, {0: 4, 1: 5}),
        ("step,loss,val_loss\n0,3,\n1,2,\n10,,4\n", {0: 3, 1: 2}, {10: 4}),
        (
            "epoch,step,loss,val_loss\n0,0,5,6\n1,9,4,5\n2,18,3,4\n3,19,2,3\n",
            {0: 5, 1: 4, 2: 3, 3: 2},
            {0: 6, 1: 5, 2: 4, 3: 3},
        ),
        (
            "epoch,batch_idx,loss,val_loss\n1,0,5,\n1,1,4,\n1,,,7\n2,0,3,\n2,1,2,\n2,,,6\n",
            {0: 5, 1: 4, 2: 3, 3: 2},
            {1: 7, 3: 6},
        ),
    ],
)
@pytest.mark.parametrize("y", [None, "loss"])
def test_training_and_validation_are_kept_apart(text, costs, validation, y):
    run = replayed(text, y=y)
    assert dict(zip(run.iterations.tolist(), run.cost.tolist(), strict=True)) == costs
    assert (validation_of(run), run.status) == (validation, "stopped")


@pytest.mark.parametrize(
    ("text", "unit", "times"),
    [
        ("epoch,step,loss\n0,0,4\n0,10,3\n1,5,2\n1,15,1\n", "step", [0, 10, 30, 40]),
        ("Epoch #,loss\n10,4\n20,3\n30,2\n40,1\n", "epoch", [10, 20, 30, 40]),
        ("n_iter,loss\n10,4\n20,3\n30,2\n40,1\n", "step", [10, 20, 30, 40]),
        ("epoch,step,loss\n0.5,5,4\n1.5,15,3\n2.5,25,2\n3.5,35,1\n", "step", [5, 15, 25, 35]),
        ("t,num_epochs,loss\n0.5,4,4\n1.7,4,3\n2.9,4,2\n4.1,4,1\n", "step", [0, 1, 2, 3]),
        ("epoch,optimizer,loss\n0,adam,4\n1,adam,3\n2,lbfgs,2\n3,lbfgs,1\n", "epoch", [0, 1, 2, 3]),
    ],
)
def test_every_cost_is_drawn_at_its_time(text, unit, times):
    run = replayed(text)
    assert (run.unit, run.iterations.tolist(), run.cost.tolist()) == (unit, times, [4, 3, 2, 1])


def test_y_settles_which_cost_is_drawn():
    run = replayed("step,d_loss,g_loss,val_d_loss,val_g_loss\n0,3,4,5,6\n1,2,5,4,7\n", y="g_loss")
    assert (run.cost.tolist(), run.validation_cost.tolist()) == ([4, 5], [6, 7])
    two = "step,loss,val_loss/dataloader_idx_0,val_loss/dataloader_idx_1\n0,3,4,5\n1,2,3,4\n"
    assert replayed(two, y="val_loss/dataloader_idx_1").validation_cost.tolist() == [5, 4]
    assert replayed("Wall time,Step,Value\n17e8,5,3\n18e8,9,2\n", y="Value").iterations.tolist() == [5, 9]
    assert replayed("3\n2\n1\n", y=1).cost.tolist() == [3, 2, 1]
    replayed(KERAS)
    assert "higher is better" in refusal("render", "--replay", "log.csv", "--y", "accuracy")
    assert "Did you mean 'loss'" in refusal("render", "--replay", "log.csv", "--y", "los")
    assert "leave out --degree" in refusal("render", "--replay", "log.csv", "--degree", 2)
    assert "name no data" in refusal("render", "penguins", "--replay", "log.csv")


@pytest.mark.parametrize("text", [KERAS, lightning(*fitting(3, 38, 10, "loss")), KERAS + "5,0,nan,0,nan\n"])
def test_a_logs_history_replays_as_the_log_did(text):
    run = replayed(text)
    run_cli("render", "--replay", "log.csv", "--frames", 2, "--history", "h.csv")
    assert_same_pictures(run, gdanim.replay("h.csv"))


def test_epochs_beside_steps_are_called_neither():
    by_epoch, by_step = replayed(KERAS), replayed("step,loss\n0,3\n1,2\n")
    assert "step or epoch" in words([by_epoch, by_step])
    assert "step" not in words([by_epoch, gdanim.fit(data="line", steps=4)])
