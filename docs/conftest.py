"""For the examples on these pages, which run as tests."""

import os

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
