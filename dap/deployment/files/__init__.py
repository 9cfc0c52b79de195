"""A file to translate, written again with its translations: a module for each format, with `opened(document)`."""
