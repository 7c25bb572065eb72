from datetime import datetime, timedelta


def parse(moment):
    """A time with an offset, such as 2026-03-02T09:00+01:00."""
    return datetime.fromisoformat(moment).replace(tzinfo=None)


def first_free(earliest, minutes, busy):
    """The first start, at or after `earliest`, of a gap of `minutes` between the (start, end) pairs in `busy`."""
    start = parse(earliest)
    for begins, ends in sorted((parse(begins), parse(ends)) for begins, ends in busy):
        if start + timedelta(minutes=minutes) <= begins:
            break
        start = max(start, ends)
    return start
