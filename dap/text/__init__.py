"""Text: its languages, segments and scores, the files that hold it, and public corpora. Nothing here loads a model."""
