"""What is certainly broken in pairs and in a system's outputs, and where."""
