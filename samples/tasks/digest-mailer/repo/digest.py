"""Builds the morning digest."""


def unique(headlines):
    """The headlines in order, without those that repeat an earlier one."""
    seen = {}
    for headline in headlines:
        seen.setdefault(headline.strip().lower(), headline.strip())
    return list(seen.values())


def render(headlines, limit):
    return "\n".join(f"- {headline}" for headline in unique(headlines)[:limit])
