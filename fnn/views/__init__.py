"""Values in; graphs, charts, pictures, formulas and the messages to the player out."""
