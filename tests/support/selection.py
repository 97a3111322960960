"""A pytest plugin: which tests each run of scripts/test.py takes, in what order, and on how many workers."""

import os
from collections import Counter
from pathlib import Path

import pytest

# What `@pytest.mark.slow(kind)` may say. The kind is the reason why the test cannot be quick.
SLOW_KINDS = {
    "browser": "drive a browser",
    "process": "start the torikumi command, a server or a worker",
    "random": "try long runs of random actions or input",
    "sweep": "go through every route, page, role or table",
    "event": "play through much of an event",
    "large": "need a large event or file",
    "migration": "migrate or restore a whole database",
    "timeout": "wait for a real timeout",
}
_MOST_WORKERS = 8  # each migrates a database of its own
_MOST_FILES_WITHOUT_WORKERS = 4
_LEFT_OUT = pytest.StashKey[dict]()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out slow tests, unless tests are selected.")
    parser.addoption("--second-pass", action="store_true", help="Only what must also pass on SQLite.")


def _is_quick(config):
    has_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    return config.option.quick and not (has_paths or config.option.markexpr or config.option.keyword)


def pytest_xdist_auto_num_workers(config):
    files = {argument.partition("::")[0] for argument in config.args}
    is_small = len(files) <= _MOST_FILES_WITHOUT_WORKERS and all(Path(file).is_file() for file in files)
    if is_small or config.option.capture == "no":
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Browsers and servers are often waited for, and one more worker uses that time.
    return min(cores + (not _is_quick(config) and not config.option.second_pass), _MOST_WORKERS)


def _slow_kind(item):
    if marker := item.get_closest_marker("slow"):
        if len(marker.args) != 1 or marker.args[0] not in SLOW_KINDS:
            raise pytest.UsageError(f"{item.nodeid}: `slow` takes one of {', '.join(SLOW_KINDS)}")
        return marker.args[0]
    return "browser" if item.get_closest_marker("browser") and not item.get_closest_marker("smoke") else None


def _slow_ones(items):
    """Each with its kind. `keep_first=True` spares the first case of a test that has several."""
    slow, seen = {}, set()
    for item in items:
        marker, function = item.get_closest_marker("slow"), item.nodeid.partition("[")[0]
        is_spared = marker and marker.kwargs.get("keep_first") and function not in seen
        if (kind := _slow_kind(item)) and not is_spared:
            slow[item] = kind
        seen.add(function)
    return slow


def _runs_on_both_databases(item):
    uses_database = item.get_closest_marker("django_db") or "django_db_setup" in item.fixturenames
    if item.get_closest_marker("sqlite_only"):
        return True
    return uses_database and not any(map(item.get_closest_marker, ("browser", "server", "one_database")))


def _longest_first(item):
    """Tests of a kind stay together, since they share a browser or a server."""
    is_browser, is_server = (bool(item.get_closest_marker(name)) for name in ("browser", "server"))
    return not is_browser, not is_server


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    left_out = _slow_ones(items)
    if _is_quick(config):
        config.stash[_LEFT_OUT] = dict(Counter(left_out.values()))
    elif config.option.second_pass:
        left_out = dict.fromkeys(item for item in items if not _runs_on_both_databases(item))
    else:
        left_out = {}
    if os.environ.get("TORIKUMI_TEST_DATABASE_URL"):
        left_out |= dict.fromkeys(item for item in items if item.get_closest_marker("sqlite_only"))
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = sorted((item for item in items if item not in left_out), key=_longest_first)


def pytest_sessionfinish(session):
    if hasattr(session.config, "workeroutput"):  # under xdist, only the workers collect
        session.config.workeroutput["left_out"] = session.config.stash.get(_LEFT_OUT, {})


def pytest_testnodedown(node):
    if left_out := getattr(node, "workeroutput", {}).get("left_out"):
        node.config.stash[_LEFT_OUT] = left_out


def pytest_unconfigure(config):
    if (left_out := Counter(config.stash.get(_LEFT_OUT, {}))) and not hasattr(config, "workeroutput"):
        print(f"\n`python3 scripts/test.py --all` adds a pass on SQLite, and {left_out.total()} slow tests:")
        for kind, count in left_out.most_common():
            print(f"{count:6} {SLOW_KINDS[kind]}")
