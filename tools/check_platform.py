"""Run the tests on another platform, from Debian or Ubuntu on x86-64.

    uv run python -m tools.check_platform windows    under Wine
    uv run python -m tools.check_platform arm        on aarch64 Linux, under qemu

It installs the emulator with apt, that platform's Python from conda-forge with ``micromamba``, and
its wheels with ``uv``. Those two must be on the PATH. Further arguments go to pytest, in place of
the usual choice of tests.
"""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO

from exactcover.jit import build, cache, compiler
from exactcover.jit.declare import kernels_of, key_of

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "3.11"  # later ones ask Windows about itself in a way that Wine 8 lacks
KERNELS = "tests/jit/test_answers.py"
SYSTEM = ("tests/test_platforms.py", "tests/jit/test_entry.py")
# A test that takes ten minutes hangs: show where, and end its process.
PYTEST = "-q -p no:cacheprovider -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true"
# Windows' clock moves 64 times a second, and Wine's all the time. Dask waits for it to stand still.
COARSE_CLOCK = """\
import functools, time
time.time = functools.partial(lambda exact: exact() * 64 // 1 / 64, time.time)
"""


class Platform:
    """Another platform's Python in ``folder``, with the checkout on its path."""

    programs: tuple[str, ...]
    debian: tuple[str, ...]
    conda: tuple[str, ...]
    wheels: str
    site_packages: str
    short: Sequence[str]
    tests: Sequence[str]

    def __init__(self, folder: Path) -> None:
        self.folder, self.prefix = folder, folder / "python"
        dropped = ("PYTHON", "VIRTUAL_ENV", "EXACTCOVER_", "NUMBA_", "CI")
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(dropped)}

    def install(self) -> None:
        if not all(map(shutil.which, self.programs)):
            apt = [*["sudo"] * bool(os.geteuid()), "apt-get", "-qq"]
            _run(*apt, "update")
            _run(*apt, "install", "-y", "--no-install-recommends", *self.debian)
        if not self.prefix.exists():
            create = ("micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge")
            _run(*create, "-p", self.prefix, "--platform", *self.conda, f"python={PYTHON}")
        target = ("--target", self.prefix / self.site_packages, "--python-version", PYTHON)
        wheels = ("--python-platform", self.wheels, "--only-binary", ":all:")
        _run("uv", "pip", "install", "-q", *target, *wheels, "-r", "pyproject.toml", "--group=dev")
        (self.prefix / self.site_packages / "checkout.pth").write_text(self.path(ROOT), "utf-8")

    def path(self, path: Path) -> str:
        return str(path)

    def command(self) -> list[str]:
        raise NotImplementedError

    def python(self, *arguments: str) -> int:
        """Its exit code. Under Wine the standard streams have to be pipes."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [*self.command(), "-u", *arguments]
        with subprocess.Popen(command, bufsize=0, cwd=ROOT, env=self.variables, **pipes) as process:
            process.stdin.close()
            relay = threading.Thread(target=_relay, args=[process.stdout], daemon=True)
            relay.start()
            process.wait()
            relay.join(10)  # a process that a failed test left behind may keep the pipe open
        return process.returncode

    def compile(self, native: bool) -> None:
        if self.python("-m", "exactcover.jit.build"):
            sys.exit("some kernels could not be compiled")

    def close(self) -> None:
        """End what it has left running."""


class Windows(Platform):
    programs, debian = ("wine", "ld"), ("wine", "wine64", "binutils")
    conda, wheels, site_packages = ("win-64",), "x86_64-pc-windows-msvc", "Lib/site-packages"
    short, tests = (KERNELS, *SYSTEM), ("tests",)

    def install(self) -> None:
        super().install()
        self.variables |= {
            "WINEPREFIX": str(self.folder / "wine"),
            "WINEDEBUG": "-all",
            # Microsoft's C runtime, no offer of Mono or Gecko, and no debugger's window at a crash.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=;winedbg.exe=d",
            "WINEPATH": f"{self.path(self.prefix)};{self.path(self.prefix / 'Library/bin')}",
            "LC_ALL": "C.UTF-8",  # for file names. Windows' own code page stays 1252
        }
        if not (self.folder / "wine").exists():
            _run("winecfg", "-v", "win10", env=self.variables)
        (self.prefix / self.site_packages / "sitecustomize.py").write_text(COARSE_CLOCK)
        # Rust's libraries, such as OxiDD, ask for random bytes by a name that Wine 8 lacks.
        (exports := self.folder / "forward.def").write_text(
            "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
        )
        library = self.prefix / "bcryptprimitives.dll"
        _run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports)

    def path(self, path: Path) -> str:
        return "Z:" + str(path).replace("/", "\\")

    def command(self) -> list[str]:
        return ["wine", str(self.prefix / "python.exe")]

    def close(self) -> None:
        if "WINEPREFIX" in self.variables and (self.folder / "wine").exists():
            subprocess.run(["wineserver", "--kill"], env=self.variables)  # of this prefix alone


class Arm(Platform):
    programs, debian = ("qemu-aarch64-static",), ("qemu-user-static",)
    conda = ("linux-aarch64", "sysroot_linux-aarch64>=2.28", "libstdcxx")
    wheels, site_packages = "aarch64-manylinux_2_28", f"lib/python{PYTHON}/site-packages"
    short = (KERNELS,)
    tests = (KERNELS, *SYSTEM, "tests/engines/test_contract.py", "tests/test_library.py")

    def install(self) -> None:
        """Python takes a script for its own executable, so that its children run under qemu too."""
        super().install()
        system = self.prefix / "aarch64-conda-linux-gnu/sysroot"
        libraries = f"LD_LIBRARY_PATH={self.prefix / 'lib'}"
        qemu = shlex.join([*self.programs, "-L", str(system), "-E", libraries])
        script, python = Path(*self.command()), shlex.quote(str(self.prefix / "bin/python"))
        # This processor has NEON, and none of the later extensions that are slow to emulate.
        script.write_text(f'#!/bin/sh\nexec {qemu} -cpu cortex-a72 -0 "$0" {python} "$@"\n')
        script.chmod(0o755)
        self.variables["EXACTCOVER_CACHE_DIR"] = str(self.folder / "kernels")

    def command(self) -> list[str]:
        return [str(self.prefix / "bin/emulated-python")]

    def compile(self, native: bool) -> None:
        """The same LLVM makes the same code here, many times sooner."""
        if native:
            return super().compile(native)
        folder = self.folder / "kernels"
        folder.mkdir(mode=0o700, exist_ok=True)
        for name, content in _cross_compiled(folder):
            (folder / name).write_bytes(content)
            (folder / name).chmod(0o644)


class _ArmName(cache.Name):
    @property
    def file(self) -> str:
        return super().file.replace("linux-x86_64", "linux-aarch64")


def _cross_compiled(folder: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each object file for aarch64 that ``folder`` lacks."""
    compiler.prepare()
    from llvmlite import binding

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    for module in build.kernel_modules():
        name = _ArmName(module, key_of(kernels := kernels_of(module)), "generic")
        if not (folder / name.file).exists():
            code = compiler.object_code(compiler.translate(kernels), "generic", "aarch64-linux-gnu")
            yield name.file, name.seal(code)


def _relay(pipe: IO[bytes]) -> None:
    while not pipe.closed and (output := pipe.read(4096)):
        sys.stdout.buffer.write(output)
        sys.stdout.flush()


def _run(*command: object, env: dict[str, str] | None = None) -> None:
    if not shutil.which(str(command[0])):
        sys.exit(f"{command[0]} is needed, and is not on the PATH")
    subprocess.run([*map(str, command)], check=True, cwd=ROOT, env=env, stdout=subprocess.DEVNULL)


def main() -> int:
    platforms = {"windows": Windows, "arm": Arm}
    text = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=text, allow_abbrev=False)
    parser.add_argument("platform", choices=platforms)
    parser.add_argument("--short", action="store_true", help="only what .ci/run tries")
    parser.add_argument("--native", action="store_true", help="compile under qemu too")
    parser.add_argument("--folder", type=Path, help="keep what is installed here, for next time")
    options, tests = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.folder or scratch, options.platform).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        with closing(platforms[options.platform](folder)) as platform:
            platform.install()
            platform.compile(options.native)
            tests = [*platform.short, *tests] if options.short else tests or platform.tests
            return platform.python("-m", "pytest", *PYTEST.split(), *tests)


if __name__ == "__main__":
    sys.exit(main())
