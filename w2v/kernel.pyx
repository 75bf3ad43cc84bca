"""Picks the build of the vector arithmetic: the best that the CPU runs, or the one in W2V_KERNEL."""

import os

from w2v.errors import SettingError

cdef extern from "kernel.h":
    int w2v_usable_kernels(const Kernel **found)

cdef const Kernel *kernels[3]
cdef int count = w2v_usable_kernels(kernels)

USABLE = tuple([kernels[i].name.decode() for i in range(count)])
ROW_ALIGNMENT = LINE


def name():
    wanted = os.environ.get("W2V_KERNEL") or USABLE[0]
    if wanted not in USABLE:
        raise SettingError(f"W2V_KERNEL is {wanted!r}, but this CPU runs only {', '.join(USABLE)}")
    return wanted


cdef const Kernel *active() except NULL:
    return kernels[<int>USABLE.index(name())]
