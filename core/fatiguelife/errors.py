"""The two ways in which work stops early."""


class FatigueLifeError(Exception):
    """Something the user can mend. The message names the cell, column or setting."""


class Cancelled(Exception):
    """The user stopped the work."""
