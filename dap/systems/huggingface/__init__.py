"""Models in the transformers format."""
