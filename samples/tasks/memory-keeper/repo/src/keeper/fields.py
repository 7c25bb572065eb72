FIELDS = {"version": int, "text": str, "weight": float, "tags": list}


def faults(memory):
    return [name for name, kind in FIELDS.items() if not isinstance(memory.get(name), kind)]
