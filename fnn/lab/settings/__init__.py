"""Every setting, and the types of value that settings take."""

from .declarations import (
    MAX_EPOCHS,
    MAX_LAYERS,
    MOST_ADDED,
    SETTINGS,
    Effect,
    having,
    setting_named,
    spell,
    value_label,
)
from .settings import Settings

__all__ = [
    "MAX_EPOCHS",
    "MAX_LAYERS",
    "MOST_ADDED",
    "SETTINGS",
    "Effect",
    "Settings",
    "having",
    "setting_named",
    "spell",
    "value_label",
]
