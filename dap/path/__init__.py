"""The one path, on which every command and the app are fronts: project, books, trials, curves, answer, order."""
