"""Keeps forked processes small, by making them share as much of this one's memory as they can."""

import ctypes
import functools
import gc
import importlib
import types
from itertools import chain

import httpcore2
import httpx2

# CPython 3.12 never changes a reference count of this value (PEP 683).
_IMMORTAL = 0xFFFF_FFFF


def preload() -> None:
    """Load what HTTP clients would load on first use."""
    importlib.import_module("encodings.idna")
    # Parsing the system's certificates would cost each worker 30 ms and 2 MB.
    httpcore2.default_ssl_context = functools.cache(httpcore2.default_ssl_context)
    httpx2.create_ssl_context()


def make_immortal() -> None:
    """Pin what exists now for good.

    Merely using an object writes its reference count, and so makes a forked process copy the page.
    """
    tracked = gc.get_objects()
    codes = [function.__code__ for function in tracked if type(function) is types.FunctionType]
    constants = chain.from_iterable(code.co_consts for code in codes)
    # An object's id is its address, and its first 64 bits are the count.
    memory = memoryview((ctypes.c_char * 2**57).from_address(0)).cast("B").cast("q")
    for member in chain(tracked, gc.get_referents(*tracked), constants):
        if memory[index := id(member) // memory.itemsize] != _IMMORTAL:
            memory[index] = _IMMORTAL
    gc.freeze()
