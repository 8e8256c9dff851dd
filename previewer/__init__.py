"""Shows what the operator would do, by running its roles on a copy of a cluster or of manifest files."""

from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]


class PreviewError(Exception):
    """No preview can be made. The message is for the user."""
