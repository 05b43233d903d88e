"""Every word that gdanim says about a run: numbers, symbols, the catalogue, labels and reports."""
