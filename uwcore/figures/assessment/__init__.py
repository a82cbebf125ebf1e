"""The Noise Assessment page and report, as figures."""
