"""Display a table and its scores as text, as HTML and as a heatmap."""
