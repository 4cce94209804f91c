"""The regressors that the methods study compares ours with. The core itself knows no scikit-learn."""

from typing import Any


def baselines() -> dict[str, Any]:
    """Each with scikit-learn's own default settings."""
    from sklearn.ensemble import AdaBoostRegressor, GradientBoostingRegressor, RandomForestRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.svm import SVR

    return {
        "Linear regression": LinearRegression(),
        "SVM": SVR(),
        "AdaBoost": AdaBoostRegressor(),
        "Random forest": RandomForestRegressor(),
        "Gradient boosting": GradientBoostingRegressor(),
    }
