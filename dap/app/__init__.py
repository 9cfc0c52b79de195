"""The app in the browser: a thin front on the path, with no rule or figure of its own."""
