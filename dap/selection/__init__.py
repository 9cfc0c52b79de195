"""Which segments are scored, held out and bought."""
