"""An audit as a person or a program reads it: the summary, JSON lines, the page, and progress."""
