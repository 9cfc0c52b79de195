"""A file for each way of forecasting a curve."""
