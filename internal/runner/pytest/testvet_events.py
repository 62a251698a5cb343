"""A pytest plugin that lists the tests, or writes testvet's events as they run."""

from __future__ import annotations

import json
import os
from typing import Any

import pytest

HERE = os.path.dirname(__file__)
TIERS = ("e2e", "integration", "unit")


def pytest_configure(config: pytest.Config) -> None:
    if hasattr(config, "workerinput"):  # an xdist worker's reports reach the controller
        return
    config.pluginmanager.register(Lister(config) if config.option.collectonly else Reporter(config))


def file_of(config: pytest.Config, nodeid: str) -> str:
    return os.path.join(str(config.rootpath), nodeid.split("::")[0])


class Lister:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.files: dict[str, set[str]] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and report.nodeid.split("::")[0].endswith(".py"):
            self.files.setdefault(file_of(self.config, report.nodeid), {""})

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            tier = next((name for name in TIERS if item.get_closest_marker(name)), "")
            self.files.setdefault(file_of(self.config, item.nodeid), set()).add(tier)
        plugins = self.config.pluginmanager
        listing = {
            "version": pytest.__version__,
            "files": [{"file": file, "tier": min(tiers) if len(tiers) == 1 else ""} for file, tiers in self.files.items()],
            "plugins": [name for name in ("xdist", "pytest_cov", "randomly", "rerunfailures") if plugins.hasplugin(name)],
            "measures": bool(getattr(self.config.option, "cov_source", None)),
        }
        if plugins.hasplugin("pytest_cov"):
            import coverage

            configured = coverage.Coverage().get_option("report:fail_under")
            listing["failUnder"] = float(self.config.option.cov_fail_under or configured or 0)
        with open(os.path.join(HERE, "list.json"), "w", encoding="utf-8") as out:
            json.dump(listing, out)


def describe(report: Any) -> str:
    """Returns a failure as Python prints it, with the frames of the project's own code."""
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is None:
        return "\n".join(line[4:] if line.startswith("E   ") else line for line in str(report.longrepr).splitlines())
    places = [getattr(entry, "reprfileloc", None) for entry in report.longrepr.reprtraceback.reprentries]
    frames = [f'  File "{at.path}", line {at.lineno}' for at in places if at and "site-packages" not in str(at.path)]
    causes = [f"Caused by: {cause.message}" for _, cause, _ in getattr(report.longrepr, "chain", [])[:-1] if cause]
    message = f"AssertionError: {crash.message}" if crash.message.startswith("assert ") else crash.message
    return "\n".join([*(frames or [f'  File "{crash.path}", line {crash.lineno}']), message, *causes])


class Reporter:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.running: dict[str, dict[str, Any]] = {}
        self.write({"testvetEvents": 1, "runner": "pytest"})

    def write(self, event: dict[str, Any]) -> None:
        with open(os.path.join(HERE, "events.jsonl"), "a", encoding="utf-8") as out:
            out.write(json.dumps(event, separators=(",", ":")) + "\n")

    def place(self, nodeid: str) -> dict[str, Any]:
        name = nodeid.partition("::")[2]
        path, bracket, parameters = name.partition("[")
        titles = path.split("::")
        titles[-1] += bracket + parameters
        return {"file": file_of(self.config, nodeid), "name": name, "titles": titles}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.write({"event": "test", **self.place(report.nodeid), "status": "failed", "phase": "load", "failures": [describe(report)]})
        elif report.skipped:
            self.write({"event": "test", **self.place(report.nodeid), "status": "skipped"})

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        if nodeid not in self.running:
            self.running[nodeid] = {"status": "passed", "ms": 0, "failures": [], "retries": []}
            self.write({"event": "start", **self.place(nodeid)})

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.pytest_runtest_logstart(report.nodeid)
        test = self.running[report.nodeid]
        test["ms"] += report.duration * 1000
        if report.outcome == "rerun":
            test["retries"].append(describe(report))
            return
        if report.failed:
            if not test["failures"] and report.when in ("setup", "teardown"):
                test["phase"] = report.when
            test["status"] = "failed"
            test["failures"].append(describe(report))
        elif report.skipped and test["status"] == "passed" and not hasattr(report, "context"):  # a subtest may skip by itself
            test["status"] = "skipped"
            test["reason"] = report.longrepr[2] if isinstance(report.longrepr, tuple) else getattr(report, "wasxfail", "")
        if report.when not in ("setup", "call"):  # the teardown, or a worker that crashed
            line = report.location[1] + 1 if report.location[1] is not None else 0
            output = report.capstdout + report.capstderr + report.caplog if test["failures"] else ""
            self.write({"event": "test", **self.place(report.nodeid), **self.running.pop(report.nodeid), "line": line, "output": output})

    def pytest_internalerror(self, excrepr: Any) -> None:
        self.write({"event": "error", "failures": [str(excrepr)]})

    def pytest_sessionfinish(self) -> None:
        if not self.running:
            self.write({"event": "end"})
