"""Playing a run in time, and what the student is looking at."""
