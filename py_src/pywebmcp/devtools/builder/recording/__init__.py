"""Records what tools files declare, so that a page can list it without starting Python."""
