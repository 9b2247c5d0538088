"""A run, the ways to describe one, and what can be worked out from one."""
