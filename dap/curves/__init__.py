"""A curve with its ranges, and arithmetic on it. NumPy and SciPy only."""
