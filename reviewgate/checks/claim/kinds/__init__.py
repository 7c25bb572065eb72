"""One module a kind of claim. Each has a function that reads a page and yields claims, which judge themselves."""

from reviewgate.checks.claim.kinds import artifacts, links, listings, paths, scripts, tasks, technologies

READERS = (
    links.claims,
    paths.claims,
    listings.claims,
    tasks.claims,
    scripts.claims,
    artifacts.claims,
    technologies.claims,
)
