def upgrade(memory):
    """A memory in version 2, which added `weight` and `tags`. A weight of 0.0 means forgotten."""
    return {**memory, "version": 2, "weight": memory.get("weight") or 1.0, "tags": memory.get("tags", [])}
