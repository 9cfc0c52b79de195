import numpy as np

from dap.storage import cache


def test_a_value_is_worked_out_once_and_no_caller_can_change_it():
    values = iter([[1, 2], [3, 4]])
    for _ in range(3):
        found = cache.cached("key", lambda: next(values))
        assert found.tolist() == [1, 2]
        found[0] = 9


def test_a_key_tells_apart_all_that_differs():
    texts = [[["ab"]], [["a", "b"]], [["b", "a"]], [["a"], ["b"]], [["a\nb"]], [["ab", ""]], [["\ud800"]], [[]], []]
    keys = {cache.digest(settings, *each) for each in texts for settings in (1, "1")}
    assert len(keys) == 2 * len(texts)
    assert cache.digest(1, ("a", "b")) in keys


def test_a_process_reads_an_entry_once(monkeypatch):
    cache.put("key", {"a": np.arange(3)})
    cache.get("key")
    monkeypatch.delattr(np, "load")
    assert cache.get("key")["a"].tolist() == [0, 1, 2]


def test_a_damaged_or_removed_entry_is_worked_out_again():
    for value in (1, 1):
        cache.cached("key", lambda value=value: value)
    (entry,) = cache.entries()
    entry.write_bytes(entry.read_bytes()[:40])
    assert cache.cached("key", lambda: 2) == 2
    entry.unlink()
    assert cache.cached("key", lambda: 3) == 3


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DAP_CACHE", str(tmp_path / "file"))
    assert [cache.cached("key", lambda: 1), cache.cached("key", lambda: 2)] == [1, 2]
