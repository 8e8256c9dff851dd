"""Builds images with buildah or Docker, and only when their inputs have changed."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from lab.paths import LAB, PROGRAMS
from lab.shell import Argument, run, step, succeeds

RECIPES = LAB / "images"


@dataclass(frozen=True)
class Image:
    name: str
    recipe: Path
    files: Mapping[str, Path] = field(default_factory=dict)
    """The build context: where each file or folder goes, and where it comes from."""
    arguments: Mapping[str, str] = field(default_factory=dict)

    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.recipe.read_bytes() + repr(sorted(self.arguments.items())).encode())
        for destination, source in sorted(self.files.items()):
            digest.update(destination.encode())
            for part in _identity(source):
                digest.update(part)
        return digest.hexdigest()[:12]


@dataclass(frozen=True)
class Builder:
    engine: tuple[Argument, ...]
    build_options: tuple[str, ...] = ()

    def build(self, image: Image) -> str:
        """Return the image's local name, whose tag is its fingerprint."""
        name = f"localhost/meshwright-lab/{image.name}:{image.fingerprint()}"
        if succeeds(*self.engine, "inspect", "--type", "image", name):
            return name
        with step(f"Building the {image.name} image"), TemporaryDirectory() as context:
            for destination, source in image.files.items():
                _copy(source, Path(context, destination))
            arguments = [f"--build-arg={key}={value}" for key, value in image.arguments.items()]
            run(*self.engine, "build", *self.build_options, *arguments, "--file", image.recipe, "--tag", name, context)
        return name


def _identity(source: Path) -> Iterator[bytes]:
    if source.is_relative_to(PROGRAMS):  # Large, and the path already holds a hash of the pin.
        yield bytes(source)
    elif source.is_dir():
        for entry in sorted(source.rglob("*")):
            if entry.is_file() and "__pycache__" not in entry.parts:
                yield bytes(entry.relative_to(source))
                yield from _identity(entry)
    else:
        yield f"{source.stat().st_mode:o}".encode() + source.read_bytes()


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, destination, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy(source, destination)
