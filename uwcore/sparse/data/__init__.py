"""The three data sets, and batches of training examples drawn from them."""
