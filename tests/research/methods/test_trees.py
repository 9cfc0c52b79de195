import json
import sys

import numpy as np
import pytest
import simulated

from dap.errors import DapError
from dap.research.methods import METHODS


def test_trees_from_a_newer_xgboost_are_refused_and_those_of_a_later_patch_are_read():
    method, domains = METHODS["xgboost-corpus"], simulated.domains(2)
    stored = json.loads(method.fit(domains, 0)["json"].tobytes())
    major, minor, patch = stored["version"]

    def predicted(*version):
        weights = {"json": np.frombuffer(json.dumps(stored | {"version": version}).encode(), np.uint8)}
        return method.predict(weights, domains[0].profile, domains[0].sizes)

    assert predicted(major, minor, patch + 1)[1:] == pytest.approx(domains[0].curve[1:], abs=1)
    for newer in ((major, minor + 1, 0), (major + 1, 0, 0)):
        with pytest.raises(DapError, match=f"saved by XGBoost {newer[0]}.{newer[1]}, .* upgrade XGBoost"):
            predicted(*newer)


def test_without_openmp_only_the_trees_fail_and_say_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(DapError, match="brew install libomp"):
        METHODS["xgboost-corpus"].fit(simulated.domains(2), 0)
    assert METHODS["exp3"].fit(simulated.domains(2), 0)["abc"].shape == (3,)
