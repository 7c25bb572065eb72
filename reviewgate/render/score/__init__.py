"""A score, and a loop's entry, as text, Markdown, JSON or a page."""
