"""Runs a program on Windows. The supervisor joins a job object, so every process that it starts is in that job.

The structures and numbers are those of winnt.h and psapi.h.
"""

import ctypes
import msvcrt
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_size_t, sizeof
from ctypes.wintypes import DWORD, HANDLE, LARGE_INTEGER
from functools import cache
from threading import Thread
from typing import IO

from .program import MAX_PROCESSES, MEGABYTE, SECONDS_TO_STOP, Program

assert sys.platform == "win32"

PROCESS_ID_LIST, EXTENDED_LIMITS = 3, 9
DIE_ON_UNHANDLED_EXCEPTION, KILL_ON_JOB_CLOSE = 0x400, 0x2000
PROCESS_TERMINATE, PROCESS_VM_READ, PROCESS_QUERY_LIMITED_INFORMATION = 0x1, 0x10, 0x1000
NO_ERROR_DIALOGS = 0x1 | 0x2  # SEM_FAILCRITICALERRORS and SEM_NOGPFAULTERRORBOX, which children inherit.

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateJobObjectW.restype = kernel32.GetCurrentProcess.restype = kernel32.OpenProcess.restype = HANDLE


class JobLimits(ctypes.Structure):
    _fields_ = (("time_limits", LARGE_INTEGER * 2), ("flags", DWORD), ("other_limits", ctypes.c_uint64 * 15))


class JobMembers(ctypes.Structure):
    _fields_ = (("assigned", DWORD), ("listed", DWORD), ("ids", c_size_t * (16 * MAX_PROCESSES)))


class MemoryCounters(ctypes.Structure):
    _fields_ = (("size", DWORD), ("faults", DWORD), ("peak", c_size_t), ("resident", c_size_t), ("pools", c_size_t * 6))


@cache
def set_up_supervisor() -> HANDLE:
    """Put this process in a job that ends with it, however it ends."""
    kernel32.SetErrorMode(NO_ERROR_DIALOGS)
    job, limits = HANDLE(kernel32.CreateJobObjectW(None, None)), JobLimits()
    limits.flags = DIE_ON_UNHANDLED_EXCEPTION | KILL_ON_JOB_CLOSE
    is_limited = kernel32.SetInformationJobObject(job, EXTENDED_LIMITS, byref(limits), sizeof(limits))
    if not is_limited or not kernel32.AssignProcessToJobObject(job, HANDLE(kernel32.GetCurrentProcess())):
        raise ctypes.WinError(ctypes.get_last_error())
    return job


@contextmanager
def opened(process: int) -> Iterator[HANDLE]:
    """Open a process handle. If the process has exited, the handle is null, and calls with it fail harmlessly."""
    rights = PROCESS_TERMINATE | PROCESS_VM_READ | PROCESS_QUERY_LIMITED_INFORMATION
    handle = HANDLE(kernel32.OpenProcess(rights, False, process))
    yield handle
    kernel32.CloseHandle(handle)


class NativeProgram(Program):
    def __init__(self, words: list[str], stdin: IO[bytes], max_output: int) -> None:
        super().__init__(max_output)
        self._job = set_up_supervisor()
        # By default, Windows would search the folder of the supervisor's Python before the PATH.
        program = shutil.which(words[0]) or os.path.normpath(words[0])
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([program, *words[1:]], bufsize=0, stdin=stdin, stdout=pipe, stderr=pipe)
        # Pipes cannot be waited for together here, so each has a thread.
        pipes = (self._process.stdout, self._keep_output), (self._process.stderr, self._keep_errors)
        self._readers = [Thread(target=drain, args=pair, daemon=True) for pair in pipes]
        for reader in self._readers:
            reader.start()

    def stop(self) -> None:
        self._note_memory(self._process.pid)
        deadline = time.monotonic() + SECONDS_TO_STOP
        while (members := self._members()) and time.monotonic() < deadline:
            for process in members:
                with opened(process) as handle:
                    kernel32.TerminateProcess(handle, 1)
            time.sleep(0.001)
        for reader in self._readers:
            reader.join(SECONDS_TO_STOP)

    def _wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.status = self._process.wait(seconds)
        if not kernel32.PeekNamedPipe(HANDLE(msvcrt.get_osfhandle(0)), None, 0, None, None, None):
            raise SystemExit

    def _memory_by_process(self) -> dict[int, int]:
        return {process: self._note_memory(process) for process in self._members()}

    def _members(self) -> set[int]:
        members = JobMembers()
        kernel32.QueryInformationJobObject(self._job, PROCESS_ID_LIST, byref(members), sizeof(members), None)
        return set(members.ids[: members.listed]) - {os.getpid()}

    def _note_memory(self, process: int) -> int:
        """Record a process's peak memory, and return its resident bytes."""
        counters = MemoryCounters()
        with opened(process) as handle:
            kernel32.K32GetProcessMemoryInfo(handle, byref(counters), sizeof(counters))
        self.peak_bytes = max(self.peak_bytes, counters.peak)
        return int(counters.resident)


def drain(pipe: IO[bytes], keep: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(MEGABYTE // 16):
            keep(chunk)


def share_folder(home: str, words: list[str], taken: set[str | None]) -> list[str]:
    """Return the command with absolute paths into `home`, and set Java's class path. Links need special rights here."""
    os.environ.setdefault("CLASSPATH", home)
    program, *places = (os.path.normpath(os.path.join(home, word)) for word in words)
    program = next(filter(os.path.isfile, [program, f"{program}.exe"]), words[0])
    pairs = zip(words[1:], places, strict=True)
    return [program, *(place if word not in taken and os.path.isfile(place) else word for word, place in pairs)]
