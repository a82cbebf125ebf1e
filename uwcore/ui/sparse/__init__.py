"""The controls and words of the Sparse Reconstruction page."""
