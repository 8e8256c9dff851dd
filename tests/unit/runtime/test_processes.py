import subprocess
import sys

from tests.unit.runtime.harness import PATIENCE, PROJECT

# In a process of its own, because a Reaper takes every child.
REAP = """
import asyncio, os
from runtime.processes import Reaper, spawn

async def main():
    reaper = Reaper()
    stray = spawn(["true"], os.environ)
    print(await reaper.watch(spawn(["false"], os.environ)))
    while os.path.exists(f"/proc/{stray}"):
        await asyncio.sleep(0.01)

asyncio.run(main())
"""


def test_children_that_nobody_watches_are_reaped_too():
    assert subprocess.check_output([sys.executable, "-c", REAP], cwd=PROJECT, timeout=PATIENCE) == b"1\n"
