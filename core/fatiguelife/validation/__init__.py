"""Splits and scores on rows a model has not seen."""
