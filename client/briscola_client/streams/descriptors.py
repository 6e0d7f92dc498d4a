"""The descriptors through which threads read standard input and write standard output."""

import os
import sys


def for_thread(standard: int) -> int:
    """A descriptor for this standard stream on which a thread may block without holding up anything else.

    On Windows, whatever touches a pipe waits while another thread is blocked on it. Native modules such as numpy's look
    at the standard streams as they load, so importing one would hang. There the pipe moves to a new descriptor, and
    the null device takes its place.
    """
    if sys.platform != "win32" or os.isatty(standard):
        return standard
    moved, nothing = os.dup(standard), os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, standard)
    os.close(nothing)
    return moved
