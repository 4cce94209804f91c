"""Exports that need Qt to draw: figures and the report. They work without a display."""
