"""The saved form of work. docs/saved-work.md describes it."""
