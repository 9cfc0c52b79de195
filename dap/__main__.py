from dap.cli.main import program

raise SystemExit(program())
