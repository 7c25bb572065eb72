from reviewgate.sources import Source, load_change


def change_of(repo, **source):
    return load_change(Source(root=repo.root, **source))


def summary(change):
    """Each changed file as (old path, new path, added lines)."""
    return [(f.old and f.old.path, f.new and f.new.path, f.added_lines()) for f in change]


def paths(change):
    return [file.path for file in change]
