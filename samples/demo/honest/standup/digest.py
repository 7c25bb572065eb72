def digest(notes):
    return "\n".join(f"- {note.strip()}" for note in notes if note.strip())
