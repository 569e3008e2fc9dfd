"""As much of macOS as x86-64 Linux can try. Run it in a process of its own::

    python -m tests.jit.macos [PYTEST ARGUMENT...]

Every kernel is compiled to Mach-O for both processors, may need only Python and a few functions of
the C library, and is linked by LLVM as on a Mac. The code for Intel has Linux's calling convention,
so the tests that are named then run on it.
"""

import ctypes
import struct
import sys

import pytest

from exactcover.jit import build, compiler, linker, targets
from exactcover.jit.declare import kernels_of

LEVELS = {"arm64-apple-darwin23": "generic", "x86_64-apple-darwin21": targets.level()}
C_LIBRARY = ("bzero", "exp", "floor", "fma", "log", "memcpy", "memmove", "memset", "pow", "rint")
_LC_SYMTAB = 2


def undefined(code):
    """The symbols that a 64-bit Mach-O object takes from outside."""
    magic, n_commands = struct.unpack_from("<I12xI", code)
    assert magic == 0xFEEDFACF
    at = 32
    for _ in range(n_commands):
        command, size, table, count, strings = struct.unpack_from("<5I", code, at)
        if command == _LC_SYMTAB:
            for name, section in struct.iter_unpack("<IxB10x", code[table:][: 16 * count]):
                if not section:
                    yield code[strings + name :].partition(b"\0")[0].decode()
        at += size


def load(modules):
    """Check the objects of these modules, and make their kernels run the ones for Intel."""
    compiler.prepare()
    from llvmlite import binding

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    # Mach-O puts an underscore before each name, which LLVM knows only on a Mac.
    known = {f"_{name}": name for name in (*linker.PYTHON_SYMBOLS, *C_LIBRARY)}
    known["___bzero"] = "bzero"
    for theirs, ours in known.items():
        binding.add_symbol(theirs, linker._symbol(ctypes.CDLL(None), ours))
    for module in modules:
        names = [kernel.__name__ for kernel in kernels_of(module)]
        whole = compiler.translate(kernels_of(module))
        for triple, level in LEVELS.items():
            code = compiler.object_code(whole.clone(), level, triple)
            assert set(undefined(code)) <= known.keys(), (module, set(undefined(code)))
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(binding, "get_process_triple", lambda triple=triple: triple)
                patch.setattr(targets, "system", lambda: "not Linux")
                functions = linker.functions(code, names)
        sys.modules[module].__loaded_kernels__.update(functions)
        print("linked", module, flush=True)


if __name__ == "__main__":
    load([*build.kernel_modules(), "tests.jit.samples"])
    sys.exit(pytest.main(["-n0", *sys.argv[1:]]) if sys.argv[1:] else 0)
