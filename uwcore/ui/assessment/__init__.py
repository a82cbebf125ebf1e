"""The controls and the words of the Noise Assessment page."""
