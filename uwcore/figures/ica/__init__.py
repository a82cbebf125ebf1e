"""Noisy ICA results as views: of a simulated scene, and of a visitor's recording."""
