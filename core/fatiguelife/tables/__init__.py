"""From a file to a Table of cells, and from column roles to a Dataset."""
