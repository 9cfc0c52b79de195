"""The Python interface, which the commands call too. `dap` exports all of it, and every other module is internal.

The arguments are the commands' flags. Modules are imported where they are used, so that `dap --help` is instant.
"""
