"""Results turned into Plotly figures, and into the views from which both pages and reports are drawn."""
