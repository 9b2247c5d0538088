"""Playing a run: speed, pauses and crowds never alter a number. The clock here is a fake."""

from types import SimpleNamespace

import numpy as np
import pytest

from fnn.core.network import Link
from fnn.lab import bench as bench_module
from fnn.lab import pace
from fnn.lab.bench import IDLE_SECONDS, Bench
from fnn.lab.run import Run
from fnn.lab.settings import MAX_EPOCHS, Settings

XOR = Settings().changed(dataset="xor", hidden=[2], seed=1, optimiser="momentum", momentum=0.5)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    fake = SimpleNamespace(now=0.0, time_ns=bench_module.time.time_ns)
    fake.monotonic = lambda: fake.now
    monkeypatch.setattr(bench_module, "time", fake)
    monkeypatch.setattr(pace, "time", fake)
    monkeypatch.setattr(pace, "CROWD", pace.Crowd())
    return fake


def bench_for(**values):
    settings = XOR.changed(**values)
    return Bench(settings, Run.begin(settings))


def play(bench, clock):
    """Ask for reels as the player does, until play ends."""
    reels, epoch = [], None
    while reel := bench.next_reel(epoch, epoch):
        reels.append(reel)
        epoch = int(reel.film.epochs[-1])
        clock.now += reel.seconds
        if reel.take.ending is not None:
            bench.stop(epoch)
    return reels


def assert_on_course(run, epoch):
    expected = Run.begin(run.origin).at(epoch)
    assert (run.epoch, run.furthest, run.scores) == (epoch, epoch, expected.scores)
    np.testing.assert_array_equal(run.state.weights, expected.state.weights)
    np.testing.assert_array_equal(run.curve.scores, expected.curve.scores)


def test_step_and_run_n_give_the_same_numbers():
    stepped, at_once = bench_for(), bench_for()
    for _ in range(60):
        stepped.step()
    at_once.step(60)
    assert_on_course(stepped.run, 60)
    assert_on_course(at_once.run, 60)


@pytest.mark.parametrize("others", [0, 100])
@pytest.mark.parametrize("speed", [1, 7.5, 50, 5000, "max"])
def test_reels_at_any_speed_show_the_same_numbers_and_stop_at_the_set_epoch(clock, speed, others):
    for member in range(others):
        pace.CROWD.join(member, 1000)
    bench = bench_for(speed=speed, stop_epoch=60)
    expected = bench.run.at(60).curve
    bench.start()
    films = [reel.film for reel in play(bench, clock)]
    epochs = np.concatenate([film.epochs for film in films])
    assert (np.diff(epochs) > 0).all()
    scores = np.concatenate([film.scores for film in films])
    np.testing.assert_array_equal(scores, expected.scores[epochs])
    assert_on_course(bench.run, 60)
    assert "epoch 60" in bench.notice


def test_a_long_run_n_is_played_and_ends_exactly(clock):
    bench = bench_for(stop_epoch=5, stop_error=0.1)  # these are for Start only
    bench.step(20_001)
    assert bench.take
    play(bench, clock)
    assert_on_course(bench.run, 20_001)


def test_stop_rests_on_the_epoch_on_screen():
    bench = bench_for(speed=100)
    bench.start()
    assert bench.next_reel().film.epochs[-1] > 17
    bench.stop(17)
    assert bench.next_reel() is None
    assert_on_course(bench.run, 17)


def test_asking_for_a_reel_twice_gives_the_same_frames():
    bench = bench_for(speed=20)
    bench.start()
    first, second = bench.next_reel(0).film, bench.next_reel(0).film
    np.testing.assert_array_equal(second.weights[: len(first.weights)], first.weights)


@pytest.mark.parametrize("speed", [5, "max"])
def test_play_stops_at_the_first_epoch_that_reaches_the_error(clock, speed):
    bench = bench_for(speed=speed, stop_error=0.001)
    errors = bench.run.at(200).curve.scores[:, 0]
    bench.start()
    play(bench, clock)
    assert_on_course(bench.run, np.flatnonzero(errors <= 0.001)[0])
    assert "0.001" in bench.notice


def test_a_run_left_alone_stops_by_itself(clock):
    bench = bench_for(speed=1)
    bench.start()
    play(bench, clock)
    assert bench.take is None
    assert bench.run.epoch == pytest.approx(IDLE_SECONDS, abs=2)
    assert "five minutes" in bench.notice


def test_a_change_while_playing_lands_on_the_epoch_on_screen_and_play_goes_on(clock):
    bench, edit = bench_for(speed=100, stop_epoch=90), {Link(1, 0, 0): 2.0}
    expected = bench.run.at(25).changed(learning_rate=0.1).edited(edit).at(90)
    bench.start()
    bench.next_reel()
    clock.now += 0.25
    bench.change(learning_rate=0.1)
    bench.edit(edit)
    play(bench, clock)
    np.testing.assert_array_equal(bench.run.curve.scores, expected.curve.scores)


def test_a_change_of_shape_restarts_and_says_so():
    bench = bench_for()
    bench.step(5)
    bench.start()
    bench.change(hidden=[3])
    assert (bench.run.epoch, bench.take) == (0, None)
    assert bench.notice.startswith("Hidden layers changed")


def test_a_refused_change_leaves_the_run_playing():
    bench = bench_for()
    bench.start()
    with pytest.raises(ValueError, match="Every input is switched off"):
        bench.change(features=[])
    assert bench.take
    assert bench.run.settings == XOR


def test_reset_draws_new_weights_and_again_keeps_them():
    bench = bench_for()
    first = bench.run.state.weights.tolist()
    bench.step(5)
    bench.again()
    assert (bench.run.epoch, bench.run.state.weights.tolist()) == (0, first)
    bench.reset()
    assert bench.run.state.weights.tolist() != first


def test_play_ends_where_a_run_diverges(clock):
    bench = bench_for(dataset="plane", hidden=[], learning_rate=10, batch_size=250, speed=2)
    bench.start()
    reels = play(bench, clock)
    assert bench.run.diverged
    assert all(np.isfinite(reel.film.scores).all() for reel in reels)
    bench.start()
    assert bench.take is None


def test_a_crowd_shares_the_processor_until_it_falls_silent(clock):
    run = Run.begin(XOR)
    alone, few, many = (pace.plan(run, "max", MAX_EPOCHS, crowd, 9) for crowd in (1, 2, 50))
    assert alone.rate == pace.TOP_SPEED
    assert many.rate == pytest.approx(few.rate / 25)
    assert pace.plan(run, 10.0, MAX_EPOCHS, 50, 9).rate == 10
    pace.CROWD.join(1, seconds=3)
    assert pace.CROWD.size_with(2) == 2
    clock.now += 4
    assert pace.CROWD.size_with(2) == 1
