"""The kinds of exercise, and the goals that they set a run."""
