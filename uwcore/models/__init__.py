"""Saving, finding and training models."""
