"""The five tabs. Each redraws from the workspace."""
