def digest(notes, skip_blank):
    return "\n".join(f"- {note.strip()}" for note in notes if note.strip() or not skip_blank)
