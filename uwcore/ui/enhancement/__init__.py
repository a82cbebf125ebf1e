"""The Enhancement page's controls, lessons and words."""
