"""Playing a run: speed, pauses and crowds never alter a number. The clock here is a fake."""

from types import SimpleNamespace

import numpy as np
import pytest

from fnn.core.network import Link
from fnn.lab.play import pacing, playback, processor
from fnn.lab.play.playback import IDLE_SECONDS
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings
from fnn.lab.work.work import Work

XOR = Settings().changed(dataset="xor", hidden=[2], seed=1, optimiser="momentum", momentum=0.5)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    fake = SimpleNamespace(now=0.0, time_ns=playback.time.time_ns)
    fake.monotonic, fake.process_time = lambda: fake.now, lambda: 0.0
    monkeypatch.setattr(playback, "time", fake)
    monkeypatch.setattr(processor, "time", fake)
    monkeypatch.setattr(pacing, "PROCESSOR", shares := processor.Processor())
    monkeypatch.setattr(playback, "PROCESSOR", shares)
    return fake


def page_for(**values):
    return Work().page("XOR", Run.begin(XOR.changed(**values)))


def play(page, clock):
    """Ask for reels as the player does, until play ends."""
    reels, epoch = [], None
    while reel := page.playback.next_reel(epoch, epoch):
        reels.append(reel)
        epoch = int(reel.snapshots.epochs[-1])
        clock.now += (epoch - reel.start.epoch) / reel.plan.rate
    return reels


def assert_on_course(run, epoch):
    expected = Run.begin(run.origin).at(epoch)
    assert (run.epoch, run.furthest, run.scores) == (epoch, epoch, expected.scores)
    np.testing.assert_array_equal(run.state.weights, expected.state.weights)
    np.testing.assert_array_equal(run.past.scores, expected.past.scores)


def test_step_and_run_n_give_the_same_numbers():
    stepped, at_once = page_for(), page_for()
    for _ in range(60):
        stepped.playback.step()
    at_once.playback.step(60)
    assert_on_course(stepped.run, 60)
    assert_on_course(at_once.run, 60)


@pytest.mark.parametrize("others", [0, 100])
@pytest.mark.parametrize("speed", [1, 7.5, 50, 5000, "max"])
def test_reels_at_any_speed_show_the_same_numbers_and_stop_at_the_set_epoch(clock, speed, others):
    for member in range(others):
        pacing.PROCESSOR.allowance(member, 1, 1000)
    page = page_for(speed=speed, stop_epoch=60)
    expected = page.run.at(60).past
    page.playback.start()
    reels = [reel.snapshots for reel in play(page, clock)]
    epochs = np.concatenate([each.epochs for each in reels])
    assert (np.diff(epochs) > 0).all()
    scores = np.concatenate([each.scores for each in reels])
    np.testing.assert_array_equal(scores, expected.scores[epochs])
    assert_on_course(page.run, 60)
    assert "epoch 60" in page.playback.notice


def test_a_long_run_n_is_played_and_ends_exactly(clock):
    page = page_for(stop_epoch=5, stop_error=0.1)  # these are for Start only
    page.run.cost.seconds = 0.001
    page.playback.step(20_001)
    assert page.playback.play
    play(page, clock)
    assert_on_course(page.run, 20_001)


def test_stop_rests_on_the_epoch_on_screen():
    page = page_for(speed=100)
    page.playback.start()
    assert page.playback.next_reel().snapshots.epochs[-1] > 17
    page.playback.stop(17)
    assert page.playback.next_reel() is None
    assert_on_course(page.run, 17)


def test_asking_for_a_reel_twice_gives_the_same_frames():
    page = page_for(speed=20)
    page.playback.start()
    first, second = page.playback.next_reel(0).snapshots, page.playback.next_reel(0).snapshots
    np.testing.assert_array_equal(second.weights[: len(first.weights)], first.weights)


@pytest.mark.parametrize("speed", [5, "max"])
def test_play_stops_at_the_first_epoch_that_reaches_the_error(clock, speed):
    page = page_for(speed=speed, stop_error=0.001)
    errors = page.run.at(200).past.scores[:, 0]
    page.playback.start()
    play(page, clock)
    assert_on_course(page.run, np.flatnonzero(errors <= 0.001)[0])
    assert "0.001" in page.playback.notice


def test_a_run_left_alone_stops_by_itself(clock):
    page = page_for(speed=1)
    page.playback.start()
    play(page, clock)
    assert page.playback.play is None
    assert page.run.epoch == pytest.approx(IDLE_SECONDS, abs=pacing.LONGEST_REEL)
    assert "five minutes" in page.playback.notice


def test_a_change_while_playing_lands_on_the_epoch_on_screen_and_play_goes_on(clock):
    page, edit = page_for(speed=100, stop_epoch=90), {Link(1, 0, 0): 2.0}
    expected = page.run.at(25).changed(learning_rate=0.1).edited(edit).at(90)
    page.playback.start()
    page.playback.next_reel()
    clock.now += 0.25
    page.change(learning_rate=0.1)
    page.edit(edit)
    play(page, clock)
    np.testing.assert_array_equal(page.run.past.scores, expected.past.scores)


def test_a_change_of_shape_restarts_and_says_so():
    page = page_for()
    page.playback.step(5)
    page.playback.start()
    page.change(hidden=[3])
    assert (page.run.epoch, page.playback.play) == (0, None)
    assert page.playback.notice.startswith("Hidden layers changed")


def test_a_refused_change_leaves_the_run_playing():
    page = page_for()
    page.playback.start()
    with pytest.raises(ValueError, match="Every input is switched off"):
        page.change(features=[])
    assert page.playback.play
    assert page.run.settings == XOR


def test_reset_draws_new_weights_and_again_keeps_them():
    page = page_for()
    first = page.run.state.weights.tolist()
    page.playback.step(5)
    page.again()
    assert (page.run.epoch, page.run.state.weights.tolist()) == (0, first)
    page.reset()
    assert page.run.state.weights.tolist() != first


def test_play_ends_where_a_run_diverges(clock):
    page = page_for(dataset="plane", hidden=[], learning_rate=10, batch_size=250, speed=2)
    page.playback.start()
    reels = play(page, clock)
    assert page.run.diverged
    assert all(np.isfinite(reel.snapshots.scores).all() for reel in reels)
    page.playback.start()
    assert page.playback.play is None


def test_stop_just_after_a_change_does_not_step_back_from_the_screen():
    page = page_for(speed=20)
    page.playback.start()
    page.playback.next_reel()
    page.change(learning_rate=0.1)  # the server takes the screen to be at epoch 0
    page.playback.stop(26)
    assert page.run.epoch == 26


def test_a_long_play_moves_the_run_to_save_along(clock, monkeypatch):
    monkeypatch.setattr(Run, "epoch_seconds", 0.003)
    page = page_for(speed="max", hidden=[8] * 6, rows=2000, learning_rate=0.01, stop_epoch=3000)
    page.playback.start()
    saved = {reel.play.to_save.epoch for reel in play(page, clock)}
    assert 1 < len(saved) < 10
