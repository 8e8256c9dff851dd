"""Stand-ins for public base images, made from this machine's files, so that no image registry is needed."""

import re
from functools import cache
from pathlib import Path

from lab import programs
from lab.builder import RECIPES, Image
from lab.drivers.base import BaseImage
from lab.shell import run

CURL = Path("/usr/bin/curl")
LIBRARIES = "usr/lib/x86_64-linux-gnu"
# What manylinux wheels expect of the system, beyond what busybox links to.
WHEEL_LIBRARIES = ("libdl.so.2", "libgcc_s.so.1", "libm.so.6", "libpthread.so.0", "librt.so.1", "libutil.so.1")


@cache
def rootfs_image(name: BaseImage) -> Image:
    busybox = next(programs.install("busybox").glob("**/bin/busybox"))
    libraries = _libraries(busybox)
    files = {"bin/busybox": busybox, **_in_place(*libraries)}
    if name == "curl":
        files |= _in_place(CURL, *_libraries(CURL))
    elif name == "haproxy":
        prefix = programs.install("haproxy")
        haproxy = prefix / "usr/sbin/haproxy"
        files["usr/local/bin/haproxy"] = haproxy
        for library in _libraries(haproxy, prefix / LIBRARIES):
            files[str(library.relative_to(prefix if library.is_relative_to(prefix) else "/"))] = library
    elif name == "sdk":
        files["usr/local/bin"] = programs.install("ansible-operator") / "bin"
    elif name == "python":
        prefix = programs.install("python")
        libc = next(library for library in libraries if library.name == "libc.so.6")
        files |= {f"usr/local/{folder}": prefix / folder for folder in ("bin", "lib")}
        files |= _in_place(
            *(libc.with_name(library) for library in WHEEL_LIBRARIES),
            Path("/usr/lib/locale/C.utf8"),
            Path("/etc/ssl/certs/ca-certificates.crt"),
        )
    return Image(name, RECIPES / "rootfs.Containerfile", files)


def _libraries(program: Path, *folders: Path) -> list[Path]:
    listing = run("ldd", program, env={"LD_LIBRARY_PATH": ":".join(map(str, folders))})
    return [Path(path) for path in re.findall(r"(/\S+) \(0x", listing)]


def _in_place(*paths: Path) -> dict[str, Path]:
    return {str(path.relative_to("/")): path for path in paths}
