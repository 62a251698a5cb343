"""Imposes the conditions in TESTVET_PROBE on a pytest run, and writes down what each test reaches.

Package condition defines both formats.
"""

from __future__ import annotations

import asyncio
import datetime
import functools
import hashlib
import math
import os
import random
import sys
import threading
import time
from collections import Counter
from typing import Any, Callable

import pytest
from _pytest.runner import runtestprotocol

CONDITIONS = {fields[0]: fields[1:] for fields in (line.split("\t") for line in os.environ.get("TESTVET_PROBE", "").split("\n"))}
ROOT = CONDITIONS.get("root", [os.getcwd()])[0] + os.sep
TRACE = os.open(CONDITIONS["observe"][0], os.O_WRONLY | os.O_APPEND | os.O_CREAT) if "observe" in CONDITIONS else None
RUNNER = tuple(os.sep + name + os.sep for name in ("_pytest", "pluggy", "xdist", "execnet", "coverage"))
real_time, real_sleep, real_datetime, real_date, blur = time.time, time.sleep, datetime.datetime, datetime.date, random.SystemRandom().random


def amount(how: str) -> int:
    return int(CONDITIONS.get(how, ["0"])[0])


class Execution:
    """One execution of a test, or the code around the tests if its name is empty."""

    begun = 0

    def __init__(self, file: str = "", name: str = "", repetition: int = 0) -> None:
        self.file, self.name, self.repetition = file, name, repetition
        self.met: Counter[tuple[str, str]] = Counter()
        self.delays = self.readings = self.draws = 0


test = Execution()


def reach(event: str) -> tuple[str, int]:
    """Returns the project's line for which a call is made, and how often the test has met the event there."""
    frame = sys._getframe(1)
    while frame and not any(part in frame.f_code.co_filename for part in RUNNER):
        file = frame.f_code.co_filename
        if file.startswith(ROOT) and "site-packages" not in file and file != __file__:
            place = f"{file[len(ROOT):].replace(os.sep, '/')}:{frame.f_lineno}"
            test.met[event, place] += 1
            if TRACE is not None and test.met[event, place] == 1:
                os.write(TRACE, f"{test.file}\t{' '.join(test.name.split())}\t{event}\t{place}\n".encode())
            return place, test.met[event, place]
        frame = frame.f_back
    return "", 0


def applies(how: str, place: str) -> bool:
    return bool(place) and how in CONDITIONS and (len(CONDITIONS[how]) == 1 or place in CONDITIONS[how][1:])


def wrap(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replaces a function with one that gets the real one first."""

    def install(around: Callable[..., Any]) -> None:
        real = getattr(owner, name)
        if isinstance(owner, type):
            setattr(owner, name, functools.wraps(real)(lambda *args, **kwargs: around(real, *args, **kwargs)))
        else:
            setattr(owner, name, Unbound(real, around))

    return install


class Unbound:
    """Like a built-in function, it does not become a method when a class keeps it."""

    def __init__(self, real: Callable[..., Any], around: Callable[..., Any]) -> None:
        functools.update_wrapper(self, real)
        self.call = functools.partial(around, real)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.call(*args, **kwargs)


def lateness(event: str) -> float:
    """A place adds at most two delays to a test's time, and all places ten, so that a generous limit holds."""
    place, times = reach(event)
    if times > 2 or not applies(event, place) or test.delays >= 10:
        return 0
    test.delays += 1
    return amount(event) / 1e6


@wrap(time, "sleep")
def _sleep(real: Callable[..., Any], seconds: float) -> None:
    real(seconds)
    real_sleep(lateness("sleep"))


@wrap(threading.Thread, "start")
def _start(real: Callable[..., Any], thread: threading.Thread) -> None:
    if delay := lateness("work"):
        run = thread.run
        thread.run = lambda: (real_sleep(delay), run())  # type: ignore[method-assign]
    real(thread)


@wrap(asyncio.BaseEventLoop, "call_at")
def _call_at(real: Callable[..., Any], loop: Any, when: float, callback: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Blocks the loop after the callback. Unlike a longer timer, that keeps the order of the timers."""
    if delay := lateness("timer"):
        return real(loop, when, lambda: (callback(*args), real_sleep(delay)), **kwargs)
    return real(loop, when, callback, *args, **kwargs)


def _audit(event: str, _: tuple[Any, ...]) -> None:
    if event == "socket.connect" and (delay := lateness("net")):
        real_sleep(delay)


sys.addaudithook(_audit)

shift, crossing = float(amount("shift")), 0.0


def read_clock() -> float:
    """For a boundary, a test's first reading puts the clock just before it, and a later one finds it past."""
    global shift, crossing
    if test.readings < 200 and f"{os.sep}logging{os.sep}" not in sys._getframe(3).f_code.co_filename and reach("clock")[0]:
        test.readings += 1
        if "boundary" in CONDITIONS:
            readings, period, zone = map(int, CONDITIONS["boundary"])
            now = real_time() * 1000 + shift
            if test.readings == 1 and (period <= 1000 or not crossing or Execution.begun > 1):
                crossing = math.ceil((now + zone + 5) / period) * period - zone
                shift += crossing - 5 - now
            elif test.readings > readings:
                shift += max(0, crossing + 0.1 - now)
    return real_time() + shift / 1000


wrap(time, "time")(lambda _: read_clock())
wrap(time, "time_ns")(lambda _: int(read_clock() * 1e9))
for _name in ("localtime", "gmtime", "ctime"):
    wrap(time, _name)(lambda real, seconds=None: real(read_clock() if seconds is None else seconds))
wrap(time, "strftime")(lambda real, form, *moment: real(form, *(moment or [time.localtime()])))


def patch_dates() -> None:
    """Changes the built-in classes in place: a subclass would differ in repr, pickling and `type(x) is`."""
    import ctypes
    import gc

    def replace(owner: type, name: str, method: Callable[..., Any]) -> None:
        gc.get_referents(owner.__dict__)[0][name] = classmethod(method)
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))

    replace(real_datetime, "now", lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
    replace(real_datetime, "utcnow", lambda cls: cls.fromtimestamp(time.time(), datetime.timezone.utc).replace(tzinfo=None))
    replace(real_date, "today", lambda cls: cls.fromtimestamp(time.time()))


if sys.implementation.name == "cpython":
    patch_dates()

generator, seeded_by_project = random._inst, False  # type: ignore[attr-defined]


def draw() -> float | None:
    """Returns a number in [0, 1) that chance could have given, if a condition wants one."""
    place, times = ("", 0) if seeded_by_project else reach("draw") if test.draws < 2000 else ("?", 2)
    if not place:
        return None
    test.draws += 1
    for edge, start in (("low", 0.0001), ("high", 0.9991)):
        if times == 1 and applies(edge, place):
            return start + 0.0008 * blur()
    if "seed" not in CONDITIONS:
        return None
    # A seed fixes only the leading digits, so that names which are drawn to be unique stay so.
    digest = hashlib.sha256(f"{amount('seed') + test.repetition} {test.name} {test.draws}".encode()).digest()
    return (int.from_bytes(digest[:3], "big") + blur()) / 2**24


@wrap(generator, "random")
def _random(real: Callable[[], float]) -> float:
    drawn = draw()
    return real() if drawn is None else drawn


@wrap(generator, "_randbelow")
def _randbelow(real: Callable[[int], int], bound: int) -> int:
    drawn = draw() if 0 < bound < 2**52 else None
    return real(bound) if drawn is None else int(drawn * bound)


@wrap(random, "seed")
def _seed(real: Callable[..., None], a: Any = None, version: int = 2) -> None:
    global seeded_by_project
    seeded_by_project = a is not None
    real(a, version)


random.random = generator.random


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Tests that are named on the command line would run in the order of their names."""
    items.sort(key=lambda item: (str(item.path), *(node.reportinfo()[1] or 0 for node in item.listchain() if isinstance(node, (pytest.Class, pytest.Item)))))
    if "reverse" in CONDITIONS:
        items.reverse()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
    global test
    name, times = "::".join(item.nodeid.split("::")[1:]), max(1, amount("repeat"))
    Execution.begun += 1
    test = Execution(str(item.path), name)
    if times == 1:
        return None
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for repetition in range(times):
        test = Execution(str(item.path), name, repetition)
        # With its parent as the next item, only the test's own fixtures are torn down.
        reports = runtestprotocol(item, log=False, nextitem=nextitem if repetition == times - 1 else item.parent)  # type: ignore[arg-type]
        if repetition == times - 1 or not all(report.passed for report in reports):
            break
    if repetition < times - 1:
        item.session._setupstate.teardown_exact(nextitem)
    if TRACE is not None and any(report.failed for report in reports):
        os.write(TRACE, f"{test.file}\t{' '.join(name.split())}\tfailed\t{repetition}\n".encode())
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True
