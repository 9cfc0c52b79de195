"""The translation in a language model's reply, without the model's thinking."""

from dap.text.checks.thinking import has_thinking, translation

__all__ = ["has_thinking", "translation"]
