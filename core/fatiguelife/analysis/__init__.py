"""Studies, explanations and formulas."""
