"""The benchmark's command line. `make bench` calls it; docs/performance.md describes it."""

import argparse
import os
import signal
import sys
from pathlib import Path

from bench import netbird, table
from bench.measure import measure
from bench.results import Results
from bench.rows import ROWS
from lab import lifecycle, netbird_setup
from lab.drivers import DRIVERS
from lab.paths import CHECKOUT, EXEC
from lab.shell import LabError

RESULTS = CHECKOUT / ".cache/bench.json"


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    names = [row.name for row in ROWS]
    parser = argparse.ArgumentParser(prog="python -m bench", description="Measure the operator in the lab.")
    parser.add_argument("--peer", type=_program, metavar="PATH", help="Tailscale's k8s-operator, to compare with")
    parser.add_argument("--subject", choices=table.NAMES, help="measure this operator alone")
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    parser.add_argument("--runs", type=_count, default=3, metavar="N", help="default: 3; the longest rows run once")
    parser.add_argument("--publish", action="store_true", help="measure nothing; put the last results into docs/")
    arguments = parser.parse_args(argv)
    if arguments.subject == "peer" and not arguments.peer:
        parser.error("--subject peer needs --peer PATH")
    if arguments.publish and len(argv) > 1:
        parser.error("--publish measures nothing, so it takes no other option")
    return arguments


def _program(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{path} is not an executable file")
    return path


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def enter_lab(argv: list[str]) -> None:
    """Start the lab with the checkout's operator, and run this command again in the lab's network."""
    if "LAB_CONTROL" not in os.environ:
        lifecycle.up(control="tailscale", driver="native")
        # Built now, since the lab's network reaches no package index.
        netbird_setup.publish_images(DRIVERS["native"])
        os.execv(EXEC, [str(EXEC), sys.executable, "-m", "bench", *argv])
    if (os.environ["LAB_CONTROL"], os.environ["LAB_DRIVER"]) != ("tailscale", "native"):
        raise LabError("this needs 'make lab-up CONTROL=tailscale DRIVER=native'; without lab/exec it does that itself")


def main(argv: list[str]) -> int:
    """A missed target is a result. Only a row that could not be measured is a failure."""
    arguments = parse_arguments(argv)
    if arguments.publish:
        # Imported here, since matplotlib takes a second to load.
        from bench.publish import publish

        publish(Results.load(RESULTS), CHECKOUT / "docs")
        return 0
    enter_lab(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    rows = [row for row in ROWS if row.name in arguments.only]
    ours, peer = arguments.subject != "peer", None if arguments.subject == "meshwright" else arguments.peer
    taken = []
    if on_tailscale := [row for row in rows if not row.on_netbird]:
        taken += measure(on_tailscale, arguments.runs, ours=ours, peer=peer, file=RESULTS)
    if on_netbird := [row for row in rows if row.on_netbird and ours]:
        with netbird.switched_on():
            taken += measure(on_netbird, arguments.runs, ours=True, peer=None, file=RESULTS)
    if not taken:
        raise LabError("the peer runs none of these rows")
    print(table.render(Results.load(RESULTS)))
    return int(any(measurement.error for measurement in taken))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except LabError as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")
