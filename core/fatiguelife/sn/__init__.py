"""S-N curves, classical fits, design curves and damage."""
