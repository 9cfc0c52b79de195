"""Banks: measured learning curves for one model, pair and recipe, with the features that predictors train on."""
