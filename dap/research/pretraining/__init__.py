"""Translation models trained from scratch, for languages that have none to download."""
