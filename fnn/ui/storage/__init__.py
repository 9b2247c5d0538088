"""Keeping work in the browser, and telling the student where it is."""
