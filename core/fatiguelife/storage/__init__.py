"""Project files and exports."""
