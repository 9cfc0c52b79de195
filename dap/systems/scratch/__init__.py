"""DaP's own networks, which `dap baseline train` trains from scratch."""

MANIFEST = "baseline.json"  # marks a folder that holds one
