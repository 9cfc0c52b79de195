"""Public parallel text: downloading it from OPUS, cleaning it, and splitting it for measuring."""
