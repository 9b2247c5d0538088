"""The mathematics. Read in order: layers, activations, propagation, training, optimisers."""
