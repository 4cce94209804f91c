"""The Prediction tab."""

from fatiguelife_app.gui.tabs.prediction.tab import PredictionTab

__all__ = ["PredictionTab"]
