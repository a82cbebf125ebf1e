"""Fitting the learned methods."""
