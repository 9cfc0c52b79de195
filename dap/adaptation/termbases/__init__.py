"""Reading the files in which terms are kept."""
