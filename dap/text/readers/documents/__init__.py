"""Running text in one language: plain text, documents and subtitles."""
