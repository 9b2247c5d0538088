"""Play is paced by what work costs here. Costs and the clock are fakes."""

from types import SimpleNamespace

import pytest

from fnn.lab.play import pacing, processor
from fnn.lab.runs.run import Run
from fnn.lab.settings import MAX_EPOCHS, Settings


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    fake = SimpleNamespace(now=0.0, used=0.0)
    fake.monotonic, fake.process_time = lambda: fake.now, lambda: fake.used
    monkeypatch.setattr(processor, "time", fake)
    monkeypatch.setattr(pacing, "PROCESSOR", processor.Processor())
    return fake


def planned(speed, epoch_seconds=1e-3, picture_seconds=1e-3, member=0):
    run = Run.begin(Settings().changed(dataset="xor", hidden=[2]))
    run.cost.seconds = epoch_seconds
    return pacing.plan(member, run, speed, MAX_EPOCHS, 9, picture_seconds)


def seconds_of(plan):
    return plan.frames[-1] / plan.rate


def hold_to(share, clock):
    with pacing.PROCESSOR.busy():
        clock.now, clock.used = clock.now + 30, clock.used + 30 * share
    clock.now += 1000  # and then it is idle


@pytest.mark.parametrize("share", [1, 0.3, 0.078])
@pytest.mark.parametrize("cost", [1e-4, 1e-3, 1e-2])
def test_a_reel_at_top_speed_takes_less_time_to_make_than_to_play(clock, share, cost):
    hold_to(share, clock)
    plan = planned("max", cost, cost)
    making = (plan.frames[-1] + plan.pictures) * cost / share
    assert 0.2 < making / seconds_of(plan) < 0.8


def test_a_crowd_costs_pictures_first_and_only_then_speed():
    plans = []
    for crowd in (0, 15, 200):
        for other in range(1, crowd + 1):
            pacing.PROCESSOR.allowance(other, 1, 10)
        plans.append(planned(30.0))
    alone, some, many = plans
    assert alone.rate == some.rate == 30
    assert some.pictures / seconds_of(some) < alone.pictures / seconds_of(alone) / 2
    assert len(some.frames) / seconds_of(some) >= 15
    assert (many.rate < 3, many.is_slow, some.is_slow) == (True, True, False)


def test_the_modest_get_all_they_ask_for_and_the_silent_are_forgotten(clock):
    for other in range(1, 6):
        planned("max", member=other)
    assert planned(10.0).rate == 10
    crowded = planned("max").rate
    clock.now += 60
    assert planned("max").rate > 5 * crowded


def test_a_larger_job_is_measured_to_cost_more():
    small, large = (
        Run.begin(Settings().changed(dataset="spiral", rows=rows, hidden=hidden))
        for rows, hidden in ((20, [2]), (5000, [8] * 6))
    )
    assert large.epoch_seconds > 20 * small.epoch_seconds > 0


def test_play_gives_way_when_the_controls_need_the_processor(clock):
    alone = planned("max").rate
    clock.now, clock.used = clock.now + 10, clock.used + 9
    assert 0 < planned("max").rate < alone / 3


def test_a_download_rests_between_turns_only_if_others_are_waiting(clock, monkeypatch):
    rests = []
    clock.sleep = rests.append
    monkeypatch.setattr(processor, "Stopwatch", lambda: SimpleNamespace(seconds=0.0))
    assert pacing.PROCESSOR.turn(0)[1] == 0
    for other in range(1, 6):
        pacing.PROCESSOR.allowance(other, 1, 10)
    assert pacing.PROCESSOR.turn(0) == pytest.approx((0.1, 0.9))
    assert pacing.PROCESSOR.gathered(iter([b"a", b"", b"b"])) == b"ab"


def test_while_reels_come_late_they_are_longer_and_are_asked_for_sooner(clock):
    usual = planned(2.0)
    pacing.PROCESSOR.note_lateness(3600)  # a hidden tab's
    assert seconds_of(planned(2.0)) < 2 * seconds_of(usual)
    for _ in range(30):
        pacing.PROCESSOR.note_lateness(5)
    late = planned(2.0)
    assert seconds_of(late) > late.lead > 5 > usual.lead
    clock.now += 300
    assert planned(2.0).lead == usual.lead


def test_late_reels_slow_the_training_until_the_server_catches_up(clock):
    usual = planned("max").rate
    for _ in range(30):
        pacing.PROCESSOR.note_lateness(3)
    assert planned("max").rate < usual / 3
    clock.now += 300
    assert planned("max").rate == pytest.approx(usual)


@pytest.mark.parametrize(("work", "is_slowed"), [("sharing", False), ("busy", True)])
def test_only_work_outside_an_allowance_slows_the_others(clock, monkeypatch, work, is_slowed):
    usual = planned("max").rate
    monkeypatch.setattr(processor, "Stopwatch", lambda: SimpleNamespace(seconds=9))
    with getattr(pacing.PROCESSOR, work)():
        clock.now, clock.used = clock.now + 9, clock.used + 9
    assert (planned("max").rate < usual / 2) == is_slowed


def test_a_first_reel_made_in_a_crowd_does_not_hold_play_back_for_long():
    for other in range(1, 200):
        pacing.PROCESSOR.allowance(other, 1, 10)
    run = Run.begin(Settings())
    run.cost.seconds = 0.05
    first = pacing.plan(0, run, 2.0, MAX_EPOCHS, 0, 1e-3)
    assert list(first.frames) == [1, 2, 3]
    assert seconds_of(first) <= pacing.MOST_LEAD
