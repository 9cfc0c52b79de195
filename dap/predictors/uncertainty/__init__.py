"""From a method's errors on held-out domains to the ranges of a forecast."""
