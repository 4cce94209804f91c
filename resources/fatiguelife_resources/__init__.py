"""Examples, icon and help."""
