"""Installs the programs that programs.toml pins, once per machine.

`python -m lab.programs NAME...` prints their folders. It runs on the system's Python 3.11 or later, with bootstrap.txt.
"""

import asyncio
import hashlib
import shutil
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lab.paths import BIN, CACHE, LAB, PROGRAMS
from lab.shell import LabError, exclusive, run, step

PINS: dict[str, dict[str, Any]] = tomllib.loads((LAB / "programs.toml").read_text())


def install(name: str) -> Path:
    """Return the folder of an installed program, with its commands linked into BIN."""
    if name not in PINS:
        raise LabError(f"unknown program {name!r}; choose from {', '.join(PINS)}")
    pin = PINS[name]
    prefix = PROGRAMS / f"{name}-{_fingerprint(pin)}"
    complete = prefix / ".complete"
    with exclusive(PROGRAMS / f"{name}.lock"):
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            prefix.mkdir()
            with step(f"Installing {name} (first run only)"):
                _fetch(pin, prefix)
            complete.touch()
        _link(prefix / "bin" / command for command in pin.get("bin", ()))
    return prefix


def install_debian_packages(packages: Iterable[str]) -> None:
    known = run("dpkg-query", "--show", "--showformat", "${db:Status-Status} ${Package}\n").splitlines()
    missing = [package for package in packages if f"installed {package}" not in known]
    if missing:
        with step(f"Installing Debian packages: {', '.join(missing)}"):
            run("apt-get", "update")
            run(
                "apt-get",
                "install",
                "-y",
                "--no-install-recommends",
                *missing,
                env={"DEBIAN_FRONTEND": "noninteractive"},
            )


def _fingerprint(pin: dict[str, Any]) -> str:
    digest = hashlib.sha256(repr(pin).encode())
    if "source" in pin:
        for file in sorted((LAB / pin["source"]).iterdir()):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


def _fetch(pin: dict[str, Any], prefix: Path) -> None:
    if "conda" in pin:
        asyncio.run(_install_conda(pin["conda"], prefix))
    elif "go" in pin:
        # A go.mod pins the version without the version list that `go install` asks for.
        (prefix / "go.mod").write_text(f"module lab\ngo 1.26.4\nrequire {pin['go']}\n")
        module = Path(pin["go"].split()[0])
        for command, package in pin["bin"].items():
            _go_build(prefix, prefix / "bin" / command, "-mod=mod", str(module / package))
    elif "source" in pin:
        _go_build(LAB / pin["source"], prefix / "bin" / pin["source"], ".")
    else:
        run("apt-get", "update")
        run("apt-get", "download", pin["deb"], *pin.get("libraries", ()), cwd=prefix)
        for package in prefix.glob("*.deb"):
            run("dpkg-deb", "--extract", package, prefix)


async def _install_conda(specs: list[str], prefix: Path) -> None:
    import rattler  # Slow to import, and a warm run has no use for it.

    gateway = rattler.Gateway(cache_dir=CACHE / "conda/repodata")
    records = await rattler.solve(["conda-forge"], specs, gateway, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=CACHE / "conda/packages", show_progress=False)


def _go_build(module: Path, output: Path, *arguments: str) -> None:
    run(
        "go",
        "build",
        "-buildvcs=false",
        "-ldflags=-s -w",
        "-o",
        output,
        *arguments,
        cwd=module,
        env={"CGO_ENABLED": "0"},
    )


def _link(commands: Iterable[Path]) -> None:
    BIN.mkdir(exist_ok=True)
    for command in commands:
        # Renamed into place, because another checkout may be running it.
        fresh = BIN / f".{command.name}"
        fresh.unlink(missing_ok=True)
        fresh.symlink_to(command)
        fresh.replace(BIN / command.name)


if __name__ == "__main__":
    try:
        for program in sys.argv[1:]:
            print(install(program))
    except LabError as error:
        sys.exit(f"lab: {error}")
