"""The Noisy ICA page's controls and words."""
