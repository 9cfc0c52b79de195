"""Adapting a system into a folder that is kept, and translating with such a folder."""
