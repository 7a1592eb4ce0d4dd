"""The checks that the notebook runs. Keep this file and selfcheck.zip beside the notebook."""

import sys
from pathlib import Path

_ARCHIVE = Path(__file__).resolve().with_name("selfcheck.zip")
sys.path.insert(0, str(_ARCHIVE))

from _selfcheck.student.selfcheck import *  # noqa: E402, F403
