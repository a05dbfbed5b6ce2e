//! Comparison results as a terminal table, Markdown, SVG figures and one HTML page.
