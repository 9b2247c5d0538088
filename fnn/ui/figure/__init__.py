"""The live figure and its controls."""
