"""The waker tells the SDK of changes that it cannot see, by writing to the parent that they concern."""

from .lease import release_lease
from .main import run

__all__ = ["release_lease", "run"]
