"""The one model of the learning curve: observations and features in, draws of whole curves out. NumPy and SciPy only.

docs/model.md derives it.
"""
