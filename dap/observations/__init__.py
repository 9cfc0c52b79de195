"""Measured scores, whatever their origin: running them, checking them and storing them."""
