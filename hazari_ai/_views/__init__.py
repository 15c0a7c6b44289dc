"""Results as people see them: text, SVG, plots and the notebook widget."""
