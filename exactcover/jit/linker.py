"""Putting object code in memory, and making Python functions of its entry points.

LLVM's linker does this anywhere, but importing it takes 50 ms and 40 MB, more than a small question
does. Our ELF objects for x86-64 need one kind of relocation, so these are linked here, in 1 ms.

Neither linker has memory that is writable and executable at once, so neither needs ``MAP_JIT`` on
macOS. LLVM's invalidates the instruction cache, as ARM processors require.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from exactcover.core.errors import Unsupported
from exactcover.jit import targets

ENTRY_PREFIX = "exactcover_"
# All that entry points take from Python. Each is in its stable ABI.
PYTHON_SYMBOLS = (
    "PyArg_ParseTuple",
    "PyBool_FromLong",
    "PyErr_SetString",
    "PyEval_RestoreThread",
    "PyEval_SaveThread",
    "PyExc_RuntimeError",
    "PyExc_TypeError",
    "PyLong_AsUnsignedLongLongMask",
    "PyNumber_Index",
    "Py_BuildValue",
    "Py_DecRef",
)

# From the ELF specification and Python's methodobject.h.
_SHT_PROGBITS, _SHT_SYMTAB, _SHT_RELA = 1, 2, 4
_SHF_WRITE, _SHF_ALLOC = 1, 2
_R_X86_64_64 = 1
_METH_VARARGS = 1
_MAP_FIXED = 0x10  # on Linux
# From macOS's codesign.h, cs_blobs.h and mmap(2).
_CS_OPS_STATUS, _CS_OPS_ENTITLEMENTS_BLOB = 0, 7
_CS_KILL, _CS_ENFORCEMENT, _CS_RUNTIME = 0x200, 0x1000, 0x10000
_UNSIGNED_MEMORY = "com.apple.security.cs.allow-unsigned-executable-memory"
_NO_PAGE_PROTECTION = "com.apple.security.cs.disable-executable-page-protection"

_kept: list[object] = []  # the memory behind the functions, which live as long as the process


class _Section(NamedTuple):
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def functions(code: bytes, names: list[str]) -> dict[str, Callable[..., Any]]:
    """The kernels of these names, as built-in functions. Calls do not go through ctypes."""
    try:
        address_of = _link_elf(code)
    except (NotImplementedError, OSError, AttributeError):  # some builds lack memfd_create
        address_of = _link_with_llvm(code)
    pointer, anything = ctypes.c_void_p, ctypes.py_object
    prototype = ctypes.PYFUNCTYPE(anything, pointer, anything, pointer)
    new_function = prototype(("PyCFunction_NewEx", ctypes.pythonapi))
    made = {}
    for name in names:
        if not (address := address_of(ENTRY_PREFIX + name)):
            raise Unsupported(f"LLVM's linker cannot find the kernel {name} on {targets.system()}")
        definition = _MethodDef(name.encode(), address, _METH_VARARGS, None)
        _kept.append(definition)
        # An entry point gets the type of arrays as its `self`.
        made[name] = new_function(ctypes.addressof(definition), np.ndarray, None)
    return made


def _symbol(library: ctypes.CDLL, name: str) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.in_dll(library, name))
    except ValueError as error:
        raise NotImplementedError(name) from error


def require_llvm() -> None:
    """Refuse if LLVM's linker cannot work here. It would not notice, and would crash."""
    from llvmlite import binding

    if targets.system().startswith("darwin") and _needs_signed_code(ctypes.CDLL(None)):
        raise Unsupported(
            "this Python runs under macOS's Hardened Runtime, which does not allow exactcover's "
            f"kernels: use another Python, or sign this one with the entitlement {_UNSIGNED_MEMORY}"
        )
    try:
        binding.check_jit_execution()
    except OSError as error:
        raise Unsupported(
            "this process may not make memory executable, which exactcover needs to compile or "
            "load its kernels: lift that restriction (in systemd, MemoryDenyWriteExecute), or set "
            "NUMBA_DISABLE_JIT=1 to run them as plain Python, which is far slower"
        ) from error


def _needs_signed_code(libc: ctypes.CDLL) -> bool:
    """Whether macOS would kill this process for running a kernel. False if it does not say.

    It lets the memory be made executable, and checks the signature only at the first instruction.
    """

    def ask(operation: int, size: int) -> bytes | None:
        answer = ctypes.create_string_buffer(size)
        failed = libc.csops(os.getpid(), operation, answer, ctypes.c_size_t(size))
        return None if failed else answer.raw

    strict = _CS_KILL | _CS_ENFORCEMENT | _CS_RUNTIME
    if int.from_bytes(ask(_CS_OPS_STATUS, 4) or b"", "little") & strict != strict:
        return False
    entitlements = ask(_CS_OPS_ENTITLEMENTS_BLOB, 1 << 16)
    return entitlements is not None and not any(
        name.encode() in entitlements for name in (_UNSIGNED_MEMORY, _NO_PAGE_PROTECTION)
    )


def _link_with_llvm(code: bytes) -> Callable[[str], int]:
    from llvmlite import binding

    require_llvm()
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    for name in PYTHON_SYMBOLS:
        binding.add_symbol(name, _symbol(ctypes.pythonapi, name))
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        jit=True
    )
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _kept.append(engine)
    return engine.get_function_address  # type: ignore[no-any-return]


def _link_elf(code: bytes) -> Callable[[str], int]:
    """Map the file as it is, and relocate it. Raises NotImplementedError at anything unusual."""
    if targets.system() != "linux-x86_64":
        raise NotImplementedError(targets.system())
    (table,), (n_sections,) = struct.unpack_from("<Q", code, 40), struct.unpack_from("<H", code, 60)
    headers = struct.iter_unpack("<IIQQQQIIQQ", code[table : table + 64 * n_sections])
    sections = [_Section(*header) for header in headers]

    def entries(section: _Section, layout: str) -> list[tuple[int, ...]]:
        return list(struct.iter_unpack(layout, code[section.offset :][: section.size]))

    if any((s.size and s.flags & _SHF_WRITE) or s.offset % (s.alignment or 1) for s in sections):
        raise NotImplementedError("a writable or misaligned section")
    memory = mmap.mmap(-1, len(code), flags=mmap.MAP_PRIVATE)
    memory.write(code)
    base, process = ctypes.addressof(ctypes.c_char.from_buffer(memory)), ctypes.CDLL(None)

    (symbols,) = (section for section in sections if section.kind == _SHT_SYMTAB)
    strings, addresses, by_name = sections[symbols.link].offset, [], {}
    for start, _, _, section, value, _ in entries(symbols, "<IBBHQQ"):
        name = code[strings + start : code.index(0, strings + start)].decode()
        if 0 < section < n_sections:
            by_name[name] = base + sections[section].offset + value
        elif name and not section:
            by_name[name] = _symbol(process, name)
        addresses.append(by_name.get(name, 0))

    for relocations in (section for section in sections if section.kind == _SHT_RELA):
        target = sections[relocations.info]
        if target.kind == _SHT_PROGBITS and target.flags & _SHF_ALLOC:  # not the unwind tables
            for place, kind, symbol, addend in entries(relocations, "<QIIq"):
                if kind != _R_X86_64_64:
                    raise NotImplementedError(f"relocation {kind}")
                struct.pack_into("<Q", memory, target.offset + place, addresses[symbol] + addend)

    _make_executable(memory, base, process)
    _kept.append(memory)
    return by_name.__getitem__


def _make_executable(memory: mmap.mmap, base: int, libc: ctypes.CDLL) -> None:
    """Where memory that was writable may never be executed, a file may be mapped in its place."""
    start, size = ctypes.c_void_p(base), ctypes.c_size_t(len(memory))
    protection = mmap.PROT_READ | mmap.PROT_EXEC
    if not libc.mprotect(start, size, protection):
        return
    with open(os.memfd_create("exactcover"), "wb") as file:
        file.write(memory)
        file.flush()
        libc.mmap.restype = ctypes.c_void_p
        flags = mmap.MAP_PRIVATE | _MAP_FIXED
        if libc.mmap(start, size, protection, flags, file.fileno(), ctypes.c_long(0)) != base:
            raise OSError("the system refuses to make memory executable")
