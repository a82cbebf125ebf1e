"""The Enhancement page's view: `view.py` leads, and each tab has its own file."""
