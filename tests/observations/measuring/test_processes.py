import subprocess
import sys
import time
from pathlib import Path

from dap.observations.bank.store import Bank

SIZES = [0, 16, 32, 48, 64]
WITH_TINY_LABSE = """
import sys
from dap.cli.main import main
from dap.systems import labse
labse.LABSE = sys.argv[1]
sys.exit(main(sys.argv[2:]))
"""


def scores(bank):
    return {anchor.run.sentences: anchor.chrf for anchor in Bank.open(Path(bank)).anchors()}


def test_two_processes_share_a_bank_and_one_finishes_what_the_other_was_killed_at(flags, dap, tiny_encoder_folder):
    command = f"measure {flags} --domain toy --sizes {','.join(map(str, SIZES))} --bank"
    line = [sys.executable, "-c", WITH_TINY_LABSE, tiny_encoder_folder, *command.split(), "shared"]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as killed, subprocess.Popen(line) as survivor:
        killed.stdout.readline()
        time.sleep(0.2)
        killed.kill()
    assert survivor.returncode == 0
    assert Bank.open(Path("shared")).measured()[0].sizes.tolist() == SIZES
    dap(f"{command} alone")
    assert scores("shared") == scores("alone")
