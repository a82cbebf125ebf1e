"""The networks and their training. Everything here imports torch, so import it only where one is used."""
