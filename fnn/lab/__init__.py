"""Runs, and all that can be done with them without a screen. Each folder uses those before it:

settings, runs, play, exercises, saving, work.
"""
