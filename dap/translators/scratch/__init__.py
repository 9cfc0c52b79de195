"""DaP's own networks, which `dap baseline train` trains from scratch."""

BASELINE_MANIFEST = "baseline.json"  # marks a folder that holds one
