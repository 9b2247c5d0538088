"""Values in; Graphviz, Altair, pictures and formulas out."""
