"""A `Chart`, drawn. The window's charts and exported figures are both this widget."""

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from fatiguelife.charts import Chart, Heatmap, Points
from fatiguelife_app.gui.widgets.chart_axis import ChartAxis
from fatiguelife_app.gui.widgets.chart_header import ChartHeader
from fatiguelife_app.gui.widgets.chart_layers import items_for
from fatiguelife_app.gui.widgets.colours import LIGHT, Colours


class ChartPlot(pg.GraphicsView):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.header = ChartHeader()
        self.axes = {"bottom": ChartAxis("bottom"), "left": ChartAxis("left")}
        self.box = pg.ViewBox(enableMenu=False)
        self.page = pg.GraphicsLayout()
        self.page.setContentsMargins(10, 8, 22, 8)
        self.page.setSpacing(0)
        self.page.addItem(self.header, 0, 1)
        self.page.addItem(self.axes["left"], 1, 0)
        self.page.addItem(self.box, 1, 1)
        self.page.addItem(self.axes["bottom"], 2, 1)
        for axis in self.axes.values():
            axis.linkToView(self.box)
        self.setCentralItem(self.page)
        self.setAntialiasing(True)

    def draw(self, chart: Chart | None, colours: Colours = LIGHT) -> None:
        self.setBackground(colours.background)
        self.box.disableAutoRange()  # or every item added would measure all the others again
        self.box.clear()
        self.page.setVisible(chart is not None)
        if chart is None:
            return
        self.header.show_chart(chart, colours)
        self.axes["bottom"].show_axis(chart.x, colours)
        self.axes["left"].show_axis(chart.y, colours)
        items = (item for layer in chart.layers for item in items_for(layer, colours))
        for height, item in enumerate(items):
            item.setZValue(height)
            self.box.addItem(item, ignoreBounds=isinstance(item, pg.TextItem))
        is_map = any(isinstance(layer, Heatmap) for layer in chart.layers)
        has_points = any(isinstance(layer, Points) for layer in chart.layers)
        self.box.setDefaultPadding(0.0 if is_map and not has_points else 0.02)
        self.box.invertY(bool(chart.y.categories))  # names read downwards
        self.box.enableAutoRange()
