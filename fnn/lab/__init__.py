"""Settings, runs, experiments, exercises and saved work: the app without its looks."""
