"""From settings to the rule that the core trains by."""

from fnn.core.losses import LOSSES
from fnn.core.optimisers import OPTIMISERS, Rule
from fnn.lab.runs.problem import Problem
from fnn.lab.settings import Settings


def rule_for(settings: Settings, problem: Problem) -> Rule:
    return Rule(
        settings.learning_rate,
        settings.batch_size,
        LOSSES[settings.loss],
        OPTIMISERS[settings.optimiser],
        settings.momentum,
        settings.l1,
        settings.l2,
        problem.rarest_class if settings.rare_weight != 1 else 0,
        settings.rare_weight if problem.task.classes else 1.0,
        settings.by_step,
    )
