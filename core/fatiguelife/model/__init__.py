"""From a Dataset and a Recipe to a LifeModel."""
