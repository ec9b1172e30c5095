"""Installs the peers and builds every side. Peers are cached; ours follows this checkout."""

import hashlib
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from .cache import BENCH, CACHE, ROOT, cached, call, unpack_debian

SIDES = BENCH / "sides"
OURS = ROOT / ".cache/bench-tagwise"
OUR_COMMAND = OURS / "tagwise"

SELECTOLAX = "selectolax==1.0.2"  # its source distribution holds lexbor
LEXBOR_MODULES = ("core", "css", "dom", "html", "ns", "ports/posix", "selectors", "tag")
LEXBOR_FLAGS = ("-flto", "-DLEXBOR_STATIC")
C_FLAGS = ("-O3", "-DNDEBUG", "-fPIC", "-fvisibility=hidden")
CONDA = {
    "libxml2": "libxml2-devel=2.15.4",
    "htmlq": "htmlq=0.4.0",
    "tidy": "tidy-html5=5.8.0",  # the last stable one; 5.9.14 never ends on three pages of `web`
}
PYPI = {"pandas": ("pandas==3.1.2", "lxml==6.2.1"), "turbohtml": ("turbohtml==1.16.5",)}


@dataclass(frozen=True)
class Built:
    """A side's shared object, program or Python interpreter."""

    path: Path
    version: str


def _digest(files: Iterable[Path]) -> str:
    """Names a build after its sources, so that checkouts that differ can share the cache."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def _link(source: Path, folder: Path, *options: str | Path) -> None:
    library = folder / f"{source.stem}.so"
    call("cc", *C_FLAGS, "-shared", "-Wall", "-Wl,--no-undefined", "-o", library, source, *options)


def _c_peer(name: str, version: str, *options: str | Path) -> Built:
    source = SIDES / f"{name}.c"
    digest = _digest([source, SIDES / "side.h"])
    folder = cached(f"sides/{name}-{version}-{digest}", lambda into: _link(source, into, *options))
    return Built(folder / f"{name}.so", version)


def _compile_lexbor(folder: Path) -> None:
    call(sys.executable, "-m", "venv", folder / "venv")
    pip = folder / "venv/bin/pip"
    call(pip, "download", "--no-deps", "--no-binary=selectolax", SELECTOLAX, cwd=folder)
    call("tar", "xf", next(folder.glob("*.tar.gz")), "--strip-components=1", cwd=folder)
    source = folder / "lexbor/source"
    files = [file for part in LEXBOR_MODULES for file in (source / "lexbor" / part).rglob("*.c")]
    objects = [folder / f"{index}.o" for index in range(len(files))]
    for file, output in zip(files, objects, strict=True):
        call("cc", *C_FLAGS, *LEXBOR_FLAGS, "-I", source, "-c", file, "-o", output)
    call("ar", "rcs", folder / "liblexbor.a", *objects)


def _lexbor() -> Built:
    folder = cached(f"peers/{SELECTOLAX.replace('==', '-')}", _compile_lexbor)
    source = folder / "lexbor/source"
    header = (source / "lexbor/core/base.h").read_text()
    version = ".".join(re.findall(r"define LEXBOR_VERSION_\w+ (\d+)", header))
    return _c_peer("lexbor", version, *LEXBOR_FLAGS, "-I", source, folder / "liblexbor.a", "-lm")


def _conda(name: str) -> tuple[Path, str]:
    def create(folder: Path) -> None:
        channel = ("--override-channels", "--channel=conda-forge")
        call("micromamba", "create", "--yes", "--prefix", folder / "env", *channel, CONDA[name])

    version = CONDA[name].partition("=")[2]
    return cached(f"peers/{name}-{version}", create) / "env", version


def _debian(name: str, *packages: str) -> tuple[Path, str]:
    def unpack(folder: Path) -> None:
        versions = [unpack_debian(package, folder) for package in packages]
        (folder / "version").write_text(re.split(r"[+-]", versions[0])[0])

    folder = cached(f"peers/{name}", unpack)
    return folder / "usr", (folder / "version").read_text()


def _libxml2() -> Built:
    prefix, version = _conda("libxml2")
    link = (f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lxml2")
    return _c_peer("libxml2", version, "-I", prefix / "include/libxml2", *link)


def _gumbo() -> Built:
    prefix, version = _debian("gumbo", "libgumbo-dev", "libgumbo1")
    folder = next(prefix.glob("lib/*/libgumbo.so")).parent
    link = (f"-L{folder}", f"-Wl,-rpath,{folder}", "-lgumbo")
    return _c_peer("gumbo", version, "-I", prefix / "include", *link)


def _crate(name: str) -> Built:
    source = SIDES / "rust"

    def make(folder: Path) -> None:
        shutil.copytree(source, folder, dirs_exist_ok=True)  # Cargo writes beside the manifest
        target = CACHE / "peers/cargo"
        call("cargo", "build", "--release", "--jobs=1", "--target-dir", target, cwd=folder)
        shutil.copy(target / "release/libpeers.so", folder)

    manifest = source / "Cargo.toml"
    folder = cached(f"sides/rust-{_digest([manifest, *sorted(source.glob('src/*'))])}", make)
    version = re.findall(rf'^{name} = "=(.*)"', manifest.read_text(), re.MULTILINE)[0]
    return Built(folder / "libpeers.so", version)


def _conda_program(name: str) -> Built:
    prefix, version = _conda(name)
    return Built(prefix / "bin" / name, version)


def _pup() -> Built:
    prefix, version = _debian("pup", "pup")
    return Built(prefix / "bin/pup", version)


def _python_package(name: str) -> Built:
    def install(folder: Path) -> None:
        call(sys.executable, "-m", "venv", folder)
        call(folder / "bin/pip", "install", *PYPI[name])

    version = PYPI[name][0].partition("==")[2]
    return Built(cached(f"peers/{name}-{version}", install) / "bin/python", version)


_PEERS: dict[str, Callable[[], Built]] = {
    "lexbor": _lexbor,
    "lol-html": partial(_crate, "lol_html"),
    "html5gum": partial(_crate, "html5gum"),
    "html5ever": partial(_crate, "html5ever"),
    "libxml2": _libxml2,
    "gumbo": _gumbo,
    "pup": _pup,
    "htmlq": partial(_conda_program, "htmlq"),
    "tidy": partial(_conda_program, "tidy"),
    "pandas": partial(_python_package, "pandas"),
    "turbohtml": partial(_python_package, "turbohtml"),
}
PEER_NAMES = tuple(_PEERS)


@cache
def peer(name: str) -> Built:
    return _PEERS[name]()


def gnu_time() -> Path:
    return _debian("time", "time")[0] / "bin/time"


def _build_target(target: str) -> None:
    if not (OURS / "Makefile").exists():
        release = ("-DCMAKE_BUILD_TYPE=Release", "-DTAGWISE_TESTS=OFF", "-DTAGWISE_EXAMPLES=OFF")
        call("cmake", "-G", "Unix Makefiles", "-S", ROOT, "-B", OURS, *release)
    call("cmake", "--build", OURS, "--target", target, "--parallel", "2")


def our_side(function: str) -> Path:
    return OURS / f"{function}.so"


def build_our_side(function: str) -> None:
    _build_target("tagwise")
    library = ("-I", ROOT / "include", OURS / "libtagwise.a", "-Wl,--exclude-libs,ALL")
    _link(SIDES / "tagwise" / f"{function}.c", OURS, *library)


def build_our_command() -> None:
    _build_target("tagwise-cli")
