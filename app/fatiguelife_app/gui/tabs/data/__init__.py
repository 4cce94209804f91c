"""The Data tab: the table as it was read, and the user's word on it."""

from fatiguelife_app.gui.tabs.data.tab import DataTab

__all__ = ["DataTab"]
