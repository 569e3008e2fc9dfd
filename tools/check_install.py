"""Install the package as a user would, away from the checkout, and use it.

    python tools/check_install.py wheel sdist git clone

Each install must hold sound machine code for all its kernels, count without compiling anything,
count models with no extra, and serve the page. Its size is shown, with the times of the install and
of the counts. It needs ``uv`` on the PATH. ``git`` and ``clone`` (an editable install by ``uv
sync``) take the last commit, not the working tree.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WAYS = ("wheel", "sdist", "git", "clone")
TIMEOUT = 120  # seconds for the page to come up
PENTOMINOES = "--board 6x10 --pieces pentominoes --copies 1 --distinct", 2339
MODELS = "--board 8x8 --pieces domino --engine sat --time-limit 60", 12_988_816
# Prints each object file that the install should hold and does not.
MISSING = """
import importlib, sys
from exactcover.jit import build, cache, declare, targets
for module in build.kernel_modules():
    key = declare.key_of([*importlib.import_module(module).__kernels__.values()])
    for level in [targets.level()] if sys.argv[1] == "clone" else targets.shipped_levels():
        if not cache.read(name := cache.Name(module, key, level)):
            print(name.file)
"""


def requirement(way: str, folder: Path) -> str:
    if way == "git":
        return f"git+{ROOT.as_uri()}"
    subprocess.run(["uv", "build", "--quiet", f"--{way}", "-o", folder / "dist", ROOT], check=True)
    return str(next((folder / "dist").glob("exactcover-*")))


def install(way: str, folder: Path) -> Path:
    """The installed command."""
    venv = folder / "venv"
    if way == "clone":
        subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
        settings = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(venv)}
        command = ["uv", "sync", "--quiet", "-p", sys.executable, "--project", folder / "clone"]
        subprocess.run(command, check=True, env=settings)
    else:
        subprocess.run(["uv", "venv", "--quiet", "-p", sys.executable, venv], check=True)
        command = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "-p", venv]
        subprocess.run([*command, requirement(way, folder)], check=True, cwd=folder)
    return venv / ("Scripts" if sys.platform == "win32" else "bin") / "exactcover"


def seconds_to_count(program: Path, folder: Path, case: tuple[str, int], **settings: str) -> float:
    question, expected = case
    command, start = [program, "count", *question.split()], time.perf_counter()
    answer = subprocess.check_output(command, cwd=folder, env=os.environ | settings)
    if int(answer) != expected:
        sys.exit(f"count {question} gave {answer}")
    return time.perf_counter() - start


def solves(program: Path, folder: Path) -> bool:
    answer = subprocess.check_output([program, "solve", "soma", "--json"], cwd=folder)
    return len(json.loads(answer)["tiling"]) == 7


def serves(program: Path, folder: Path) -> bool:
    """The page comes, and so does every file that it names."""
    command = [program, "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as server:
        watchdog = threading.Timer(TIMEOUT, server.kill)
        watchdog.start()
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            address = next(filter(None, addresses))[0]
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            page = fetch(address).read().decode()
            files = re.findall(r'(?:src|href)="/?([^":#]+\.(?:js|css))"', page)
            return bool(files) and all(fetch(address + file).read() for file in files)
        finally:
            watchdog.cancel()
            server.terminate()


def check(way: str, folder: Path) -> str:
    os.environ["EXACTCOVER_CACHE_DIR"] = str(folder / "cache")
    start = time.perf_counter()
    program = install(way, folder)
    installing = time.perf_counter() - start
    first, second = (seconds_to_count(program, folder, PENTOMINOES) for _ in range(2))
    models = seconds_to_count(program, folder, MODELS)
    python = program.with_name("python")
    if missing := subprocess.check_output([python, "-c", MISSING, way], cwd=folder, text=True):
        sys.exit(f"the {way} install lacks these kernels:\n{missing}")
    if way != "clone":  # as on an older processor
        seconds_to_count(program, folder, PENTOMINOES, EXACTCOVER_CPU="x86-64-v2")
    if not (solves(program, folder) and serves(program, folder)):
        sys.exit(f"the {way} install does not work")
    if any(folder.glob("cache/*")):
        sys.exit(f"the {way} install compiled a kernel at run time")
    size = sum(file.lstat().st_size for file in (folder / "venv").rglob("*")) / 10**6
    runs = f"first run {first:.2f} s, second {second:.2f} s, model counting {models:.2f} s"
    return f"{size:.0f} MB installed in {installing:.0f} s; {runs}"


def main(ways: list[str]) -> None:
    if not ways or not set(ways) <= set(WAYS):
        sys.exit(__doc__)
    for variable in ("PYTHONPATH", "VIRTUAL_ENV"):  # nothing may come from the checkout
        os.environ.pop(variable, None)
    for way in ways:
        with tempfile.TemporaryDirectory() as name:
            print(f"{way}: {check(way, Path(name))}")


if __name__ == "__main__":
    main(sys.argv[1:])
