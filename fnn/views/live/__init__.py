"""The views that move as a run plays, one to a file. A page names one by its file."""
