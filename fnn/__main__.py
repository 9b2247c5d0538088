"""`python -m fnn` is the `fnn` command."""

import sys

from fnn.cli.command import main

sys.exit(main())
