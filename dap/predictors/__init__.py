"""Predictors: the methods that forecast a curve, the ranges around it, and both as stored."""
