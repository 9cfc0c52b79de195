"""From a forecast curve to a purchase."""
