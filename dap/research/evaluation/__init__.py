"""Scoring predictors on domains that they were not trained on."""
