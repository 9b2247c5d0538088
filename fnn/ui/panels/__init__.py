"""What a page can place around the figure."""
