"""What every stored file shares: safe writing, the check of a destination, format versions, and settings."""
