"""The lab's command line. The Makefile calls it; docs/lab.md describes it."""

import argparse
import sys

from lab import demo, lifecycle
from lab.chart import RUNNERS
from lab.drivers import DRIVERS
from lab.shell import LabError
from lab.tailnet import CONTROL_SERVERS, stop_second


def parse_arguments() -> argparse.Namespace:
    starting = argparse.ArgumentParser(add_help=False)
    starting.add_argument("--control", choices=CONTROL_SERVERS, default="headscale")
    starting.add_argument("--runner", choices=RUNNERS, default="resident")
    starting.add_argument("--driver", choices=DRIVERS, help="default: kind if Docker answers, else native")
    starting.add_argument("--netbird", action="store_true", help="serve NetBird too, against stand-ins")

    parser = argparse.ArgumentParser(prog="python -m lab", description="A real cluster and tailnet on one machine.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("up", parents=[starting], help="start the lab, or update its operator")
    commands.add_parser("demo", parents=[starting], help="start the lab and send traffic through the examples")
    commands.add_parser("down", help="end the lab and everything in it")
    commands.add_parser("pause", help="halt kube-controller-manager, so that no pods are created")
    commands.add_parser("resume", help="continue kube-controller-manager")
    commands.add_parser("second-up", help="start a second, empty tailnet beside the lab's own")
    commands.add_parser("second-down", help="end the second tailnet")
    commands.add_parser("predecessor", help="make Tailscale's own operator ready to install")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    match arguments.command:
        case "up":
            lifecycle.up(arguments.control, arguments.runner, arguments.driver, arguments.netbird)
            print("The lab is up. Try: lab/exec kubectl get pods --all-namespaces")
        case "demo":
            lifecycle.up(arguments.control, arguments.runner, arguments.driver, arguments.netbird)
            demo.show()
        case "down":
            lifecycle.down()
        case "pause" | "resume":
            lifecycle.set_controllers_paused(arguments.command == "pause")
        case "second-up":
            lifecycle.add_second_tailnet()
        case "predecessor":
            lifecycle.prepare_predecessor()
        case "second-down":
            stop_second()


if __name__ == "__main__":
    try:
        main()
    except LabError as error:
        sys.exit(f"lab: {error}")
