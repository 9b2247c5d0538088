"""The `fnn` command."""
