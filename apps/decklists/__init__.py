"""An event's deck lists: handing them in, who may see them, the chart and deck checks."""
