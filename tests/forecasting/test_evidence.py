import numpy as np
import pytest
import simulated

from dap.forecasting.evidence.pilot import PilotScore
from dap.observations.bank.records import Pilot
from dap.predictors.predictor import train


def test_a_pilot_of_easy_segments_is_corrected_by_how_much_easier_they_are():
    """In the invented domains a segment's chrF falls by 25 for each unit of entropy."""
    predictor, text = train("default", simulated.domains(12)), simulated.profile(0.5, 0.5)
    easy = simulated.profile(0.7, 0.5, seed=1).segments
    easier = 25 * (text.segments.mean_entropy() - easy.mean_entropy())
    levels = [
        PilotScore(Pilot(segments, np.full(len(segments), 70.0))).update(predictor.curve(text), predictor, text).level
        for segments in (text.segments, easy)
    ]
    assert easier > 6
    assert levels == pytest.approx([70, 70 - easier], abs=0.3)
