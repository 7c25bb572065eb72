"""Source files as facts. The only home of tree-sitter and libcst; parser nodes never leave it."""
