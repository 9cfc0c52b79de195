"""Measuring anchors: real fine-tuning runs, stored in a bank."""
