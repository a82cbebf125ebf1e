"""Figures for Sparse Reconstruction."""
