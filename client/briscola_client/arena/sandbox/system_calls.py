"""The system calls that reach past a cell's namespaces, as a filter that libseccomp compiles and bubblewrap loads.

The kernel's keyrings have no namespace, so an entry could read the teacher's keys there, or leave a note.

Memory that is held in an anonymous file or a System V object belongs to no process, so the guard could not count it.

The devices in a cell are the machine's own. Anybody may set the times of /dev/null to the present, and that would be a
note too. A filter cannot tell which file a call is for, so in a cell no file's times or owner can be set.
"""

import ctypes
import errno
from pathlib import Path

LIBRARY = "libseccomp.so.2"

# From seccomp.h.
_ALLOW, _ANSWER_WITH = 0x7FFF0000, 0x00050000
_IS_NOT, _IS = 1, 4

_SUCCESS = 0  # The call does nothing and reports no error, so that programs which copy or unpack files carry on.
_PATH, _TIMES = 1, 2  # Arguments of utimensat.

# Each rule has the calls, their answer, and how their arguments must compare with zero for the rule to apply.
_RULES: list[tuple[str, int, dict[int, int]]] = [
    ("add_key keyctl request_key", errno.EPERM, {}),
    ("memfd_create shmget msgget semget", errno.EPERM, {}),
    ("chown chown32 fchown fchown32 lchown lchown32 fchownat utime utimes futimesat", _SUCCESS, {}),
    ("utimensat utimensat_time64", _SUCCESS, {_PATH: _IS}),
    ("utimensat utimensat_time64", _SUCCESS, {_PATH: _IS_NOT, _TIMES: _IS_NOT}),
    # Python's Path.touch makes this call first, and creates the file only if it fails.
    ("utimensat utimensat_time64", errno.EPERM, {_PATH: _IS_NOT, _TIMES: _IS}),
]


class _Comparison(ctypes.Structure):
    _fields_ = (("argument", ctypes.c_uint), ("how", ctypes.c_int), ("value", ctypes.c_uint64), ("_", ctypes.c_uint64))


def write_filter(path: Path) -> None:
    """Raises an OSError if the library is missing."""
    library = ctypes.CDLL(LIBRARY)
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    try:
        for names, answer, arguments in _RULES:
            comparisons = (_Comparison * len(arguments))(*(_Comparison(*one) for one in arguments.items()))
            for name in names.split():
                call = library.seccomp_syscall_resolve_name(name.encode())
                _check(library.seccomp_rule_add_array(rules, _ANSWER_WITH | answer, call, len(arguments), comparisons))
        with path.open("wb") as file:
            _check(library.seccomp_export_bpf(rules, file.fileno()))
    finally:
        library.seccomp_release(rules)


def _check(status: int) -> None:
    if status < 0:
        raise OSError(-status, f"{LIBRARY} could not make its filter")
