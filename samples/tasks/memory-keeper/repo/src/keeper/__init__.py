"""Long-term memory for an agent."""
