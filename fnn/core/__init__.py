"""The mathematics. Read in order: wiring, activations, losses, propagation, optimisers, epochs."""
