"""Train the shipped portable predictor on every fully fine-tuned bank.

    python experiments/portable.py

The errors that set its ranges are those of the `portable` experiment: model, pair and domain all left out.
"""

import banks

from dap.evaluation.folds import other_banks
from dap.evaluation.held_out import from_text
from dap.predictors import PREDICTORS, storage
from dap.predictors.methods.portable import PORTABLE
from dap.predictors.trained import Trained
from dap.predictors.uncertainty import likeness
from dap.predictors.uncertainty.known import Known


def main() -> None:
    measured, known = banks.fully_tuned(), []
    for setup in measured:
        for fold in other_banks(measured, setup):
            [domain], [held] = fold.held_out, from_text(PORTABLE, fold)
            name = f"{domain.name}, {setup.model.split('/')[-1]} {setup.pair}"
            traits = likeness.traits(domain.profile, text_only=True)
            known.append(Known(name, domain.family, domain.sizes, domain.curve, held.predicted, traits))
    weights = PREDICTORS[PORTABLE].fit([domain for domains in measured.values() for domain in domains], 0)
    storage.save(Trained(PORTABLE, banks.bank(banks.MAIN).setup, weights, tuple(known)), storage.SHIPPED / PORTABLE)


if __name__ == "__main__":
    main()
