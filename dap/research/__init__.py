"""The published predictors and their protocol, and models trained from scratch."""
