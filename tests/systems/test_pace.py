from types import SimpleNamespace

from dap.systems import pace


def test_the_time_left_follows_the_pace_since_work_began_and_is_told_once_a_minute(monkeypatch, capsys):
    times = iter([100, 105, 120, 140, 220])
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: next(times)))
    tell = pace.Pace("Work")
    for done in (10, 12, 20, 30, 40):
        tell(done, 110)
    assert capsys.readouterr().err.splitlines() == [
        "Work: 18% done, about 3 minutes left at this pace.",
        "Work: 36% done, about 5 minutes left at this pace.",
    ]
