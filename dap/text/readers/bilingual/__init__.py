"""The formats of translators' tools."""
