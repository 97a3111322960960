import json
import signal

import pytest

from benchmarks import __main__ as bench


@pytest.mark.slow("process")
def test_the_json_keeps_its_keys_when_parts_fail(monkeypatch, capsys):
    def fail(setting):
        raise RuntimeError("no port")

    monkeypatch.setattr(bench, "BENCHMARKS", dict.fromkeys(bench.BENCHMARKS, fail))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["bench", "--json"])
    assert bench.main() == 1
    figures = json.loads(capsys.readouterr().out)
    assert set(figures.values()) == {None}
    assert figures.keys() >= {
        "pairing_vs_dense",
        "pairing_vs_npm",
        "standings_vs_npm",
        "turnaround_vs_npm",
        "delivery_vs_bare",
        "result_growth",
        "console_under_load",
        "kb_per_phone",
    }
