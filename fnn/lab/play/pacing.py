"""How much each student's next reel may hold.

Under load a reel has fewer pictures, then fewer frames, and only then does training slow down.
"""

import math
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Integers
from fnn.lab.play.processor import PROCESSOR
from fnn.lab.runs.run import Run

TOP_SPEED = 10_000  # epochs a second; any faster and a run would reach its limit in moments
MOST_FRAMES, FEWEST_FRAMES, FEWEST_PICTURES = 66, 16, 1  # a second; at 60, some ticks get none
FIRST_REEL, SHORTEST_REEL, LONGEST_REEL = 0.6, 1.5, 8.0  # seconds; each costs the browser a jolt
LEAST_LEAD, MOST_LEAD = 1.0, 3.0  # seconds before a reel ends that the next is asked for
LONGEST_MAKING = 0.15  # seconds that a control may have to wait behind a reel
FIRST_MAKING = 0.04  # seconds that the first reel may take; each of the next has more
STEPS_AHEAD = 3  # the first reel has a frame for each of so many epochs, for Step
MINIMAP_PIXELS, MAP_PIXELS = 16, 44  # along a side, while playing
# What a classroom's wireless network is asked to carry for one student at a chosen speed, a second.
PIXELS_SENT, WEIGHTS_SENT = 54_000, 3600


class Plan(NamedTuple):
    frames: Integers  # the epoch that each shows
    pictures: int  # the most of them that may have maps of their own
    rate: float  # epochs a second
    is_slow: bool  # than was asked
    lead: float


def plan(
    member: int, run: Run, speed: float | str, end: int, reels: int, picture_seconds: float
) -> Plan:
    """`reels` have been made in this play so far, and each picture took `picture_seconds`."""
    is_chosen = isinstance(speed, float | int)
    rate = asked = float(speed) if is_chosen else TOP_SPEED
    frame_rate = most_pictures = min(rate, MOST_FRAMES)
    if is_chosen:
        frame_rate = min(frame_rate, max(WEIGHTS_SENT / len(run.first.values), FEWEST_FRAMES))
        pixels = sum(run.first.sizes[1:]) * MINIMAP_PIXELS**2 + MAP_PIXELS**2
        most_pictures = min(frame_rate, PIXELS_SENT / pixels)
    calm = PROCESSOR.calm
    wanted = max(most_pictures * calm, FEWEST_PICTURES)
    if not picture_seconds:  # yet to be measured
        wanted = min(wanted, FEWEST_FRAMES)

    # A rerun has a fixed cost, so reels grow long. The first is short, because it may not be used.
    lead = MOST_LEAD - calm * (MOST_LEAD - LEAST_LEAD)  # a busy server is slow to answer
    lead = max(lead, 3 * (late := PROCESSOR.lateness))
    growth = 4.0 ** min(reels, 9)
    longest = min(FIRST_REEL * lead * growth, max(LONGEST_REEL, 5 * late))
    training = rate * run.epoch_seconds
    demand = training + wanted * picture_seconds
    allowance = PROCESSOR.allowance(member, demand, longest + lead if reels else 0)
    # Until play is ahead of the screen, each reel must be made well within the one before.
    allowance = min(allowance, FIRST_MAKING * growth * PROCESSOR.capacity / min(longest, 1))
    pictures = wanted
    if allowance < demand:
        # Top speed has no end of appetite, so there the pictures get their half first.
        for_pictures = max(allowance - training, 0 if is_chosen else allowance / 2)
        pictures = min(wanted, max(for_pictures / max(picture_seconds, 1e-9), FEWEST_PICTURES))
        for_training = max(allowance - pictures * picture_seconds, allowance / 2)
        with_a_picture_each = allowance / (run.epoch_seconds + picture_seconds)
        rate = min(rate, max(for_training / run.epoch_seconds, with_a_picture_each))
    if pictures < most_pictures:
        frame_rate = min(frame_rate, max(4 * pictures, FEWEST_FRAMES))

    making = max(allowance, 1e-9) / PROCESSOR.capacity  # for each second of play
    seconds = min(longest, max(LONGEST_MAKING / making, SHORTEST_REEL, 3 * late))
    epochs = min(max(1, round(rate * seconds)), end - run.epoch)
    seconds = epochs / rate
    count = min(epochs, max(1, round(frame_rate * seconds)))
    frames = run.epoch + np.arange(1, count + 1, dtype=np.int64) * epochs // count
    if not reels:
        frames = np.union1d(frames, np.arange(run.epoch, min(run.epoch + STEPS_AHEAD, end)) + 1)
        rate = max(rate, min(asked, STEPS_AHEAD / lead))  # they need last only until the next reel
    is_slow = is_chosen and rate < 0.9 * asked
    return Plan(
        frames, math.ceil(pictures * seconds) + 1, rate, is_slow, lead + 2 * making * seconds
    )
