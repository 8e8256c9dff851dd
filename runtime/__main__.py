"""The pod's entry point: `python -m runtime`."""

import gc
import os
import sys

# Start-up makes almost no garbage, so collecting would only slow the imports.
gc.disable()

from .pod import main  # noqa: E402

status = main()
sys.stderr.flush()
# Tearing down the interpreter would only delay the next pod.
os._exit(status)
