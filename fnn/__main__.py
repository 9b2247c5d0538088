"""`python -m fnn` is the `fnn` command."""

import sys

from fnn.command import main

sys.exit(main())
