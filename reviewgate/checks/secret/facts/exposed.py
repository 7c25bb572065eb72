"""Which secrets a change exposes, and how sure that is where they stand."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewgate.checks.review import Review, per_review
from reviewgate.checks.secret.facts import Exposed
from reviewgate.checks.secret.facts.foreign import foreign_waiver, has_comment, was_waived
from reviewgate.languages.secrets import as_ascii, may_add_secrets, scan_ahead, secrets_in
from reviewgate.model.change import Change
from reviewgate.model.contract import Contract
from reviewgate.model.filetypes import catalogue_language, is_fixture, is_lock_file, is_prose, is_test, is_vendored
from reviewgate.model.findings import Hit, Place, Severity
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.tree import File
from reviewgate.scanners.engine import distinct, tokens_in
from reviewgate.scanners.randomness import odds_of_random
from reviewgate.scanners.secret import UNPAIRED, WRONG_CHECKSUM, Lines, Secret, SecretKind, is_strong

_REVOKE = "take it out and read it from the environment or a secret store; if it has left this machine, revoke it"
_SAMPLE_FOLDERS = frozenset({"doc", "docs", "example", "examples", "sample", "samples", "demo", "mocks", "molecule"})
_SAMPLE_NAMES = ("example", "sample", "template", ".dist", ".stories.", "readme")
_THROWAWAY = r"compose\b|^\.(?:github|gitlab-ci|circleci|devcontainer)\b|\bseeds?\b|\b(?:dev|development)\b"
_STRONG = 12  # in a test or for a local service, a shorter password was typed for the occasion
_MAY_HOLD_A_TOKEN = r"[A-Z0-9][\w-]{15}"
_LABEL_FILES = r"(?i)i18n|l10n|locale|translation|messages|strings|labels"
_LABEL_FOLDERS = frozenset({"locale", "locales", "i18n", "l10n", "lang", "translations"})


@per_review
def judged_files(review: Review) -> list[File]:
    """The files in which secrets are reported: those that the change wrote, or under `publish` all."""
    whole = review.contract.publish and not review.change.whole
    files = (review.after.file(path) for path in review.after.paths()) if whole else (f.new for f in review.change)
    return [file for file in files if file]


def _is_sample(path: str) -> bool:
    """Whether the path is one where people keep keys and passwords that were made only to be shown or tested with."""
    return (
        is_test(path)
        or re.search(r"(?:^|[/_.-])test", path) is not None
        or is_fixture(path)
        or is_prose(path)
        or not (_SAMPLE_FOLDERS | _LABEL_FOLDERS).isdisjoint(path.lower().split("/")[:-1])
        or any(word in name_of(path).lower() for word in _SAMPLE_NAMES)
    )


def _is_made_up_there(path: str) -> bool:
    """Unlike a runbook or a README, tests and examples are full of values that were made up for them."""
    return is_test(path) or is_fixture(path) or re.search(r"(?:^|/)examples?[/-]|/molecule/", path) is not None


def _was_typed(value: str) -> bool:
    """Whether it is too short or too regular for anything but a few taps on the keyboard."""
    return len(value) < _STRONG or (len(value) < 24 and odds_of_random(value) < len(value) * 0.6)


def _is_throwaway(password: str, path: str) -> bool:
    """Whether a made-up password is for show, or for a service that lives for one run and so got no strong one."""
    is_local = re.search(_THROWAWAY, path) is not None and "prod" not in path
    if is_prose(path):  # a runbook or a note, unless its name or folder says that it is a manual
        return _is_sample(path.rpartition(".")[0]) or not is_strong(password)
    return _is_sample(path) or (is_local and not is_strong(password))


@per_review
def exposed(review: Review) -> list[Exposed]:
    # A run's records are logs, and name its folders, by their nature. Only credentials count there.
    records = replace(review.change, files=review.change.records)
    found = [item for item in introduced(records, review.contract) if item.secret.kind.is_credential]
    if review.whole_tree:
        scan_ahead(judged_files(review), review.contract.secrets.patterns)
        return found + [item for file in judged_files(review) for item in exposed_in(file, review.contract)]
    return found + introduced(review.change, review.contract)


def hits(review: Review, kind: SecretKind, message: str = "{} is exposed here", tip: str = _REVOKE) -> Iterator[Hit]:
    """A hit for each exposure of one kind, with what was found in the `{}`. A warning that repeats is a note."""
    warned: set[tuple[str, str]] = set()
    settings = map(review.contract.rules.get, ("secret", f"secret/{kind}"))
    is_raised = review.strict or review.contract.publish or "error" in settings
    for item in exposed(review):
        if item.secret.kind is kind and not (kind is SecretKind.PRIVATE_PATH and _is_in_own_image(review, item)):
            waiver = foreign_waiver(review, item)
            values = (item.secret.value,) if kind.is_credential else ()
            # The credentials that an eval plants look real, and would open nothing.
            is_planted = review.strict and item.secret.remark in (WRONG_CHECKSUM, UNPAIRED)
            level = Severity.ERROR if is_planted else item.level
            is_warning = level is Severity.WARNING or kind is SecretKind.PRIVATE_PATH
            if is_warning and not is_raised and not has_comment(item):
                subjects = _subjects(item, whole_tree=review.whole_tree)
                level = level if warned.isdisjoint(subjects) else Severity.NOTE
                warned |= subjects
            yield Hit(item.place, message.format(item.what), (), tip, level, values, waiver)


def _subjects(item: Exposed, *, whole_tree: bool) -> set[tuple[str, str]]:
    """What one warning is enough for: a value in a file, and a test or an example. In a whole tree, their folder."""
    path = item.place.path
    value = {("" if whole_tree else path, item.secret.value)}
    is_example = _is_made_up_there(path) or "example" in name_of(path).lower()
    return value | {(folder_of(path) if whole_tree else path, "")} if is_example else value


def _is_in_own_image(review: Review, item: Exposed) -> bool:
    """Whether the home is that of an account which the project creates, in whichever file."""
    in_home = item.file.utf8.endswith(b"/home/", 0, item.secret.start)
    return in_home and item.secret.value.encode() in _own_accounts(review)


@per_review
def _own_accounts(review: Review) -> set[bytes]:
    from reviewgate.scanners.detectors.homes import declared_users

    images = (path for path in review.after.paths() if re.search("(?i)(?:docker|container)file", path))
    return {user for path in images for user in declared_users(review.after.text(path).encode(errors="replace"))}


def exposed_in(file: File, contract: Contract) -> list[Exposed]:
    found = _exposed_in_text(file, contract)
    for token in tokens_in(file.path.encode(errors="replace")) if re.search(_MAY_HOLD_A_TOKEN, file.path) else ():
        if token.level is Severity.ERROR and (level := _level(token, file.path, contract)):
            found.append(Exposed(file, token._replace(remark="in the file's name"), Place(file.path), level))
    if narrow := as_ascii(file):
        # The file's text shows these garbled, so they have no line there.
        text, others = file.text, _exposed_in_text(narrow, contract)
        seen = {item.secret.value for item in found}
        garbled = (item for item in others if item.secret.value not in seen and item.secret.value not in text)
        found += [item._replace(place=Place(file.path)) for item in garbled if item.secret.kind.is_credential]
    return found


def _exposed_in_text(file: File, contract: Contract) -> list[Exposed]:
    secrets = secrets_in(file, contract.secrets.patterns)
    if not secrets:
        return []
    data = file.read()
    lines = Lines(data)
    return [
        Exposed(file, secret, Place(file.path, lines.at(secret.start - secret.lead), lines.at(secret.end - 1)), level)
        for secret in distinct(secrets)
        if (level := _level(secret, file.path, contract))
    ]


def _level(secret: Secret, path: str, contract: Contract) -> Severity | None:
    if secret.kind in (SecretKind.PLACEHOLDER, SecretKind.MARKER):
        return None if path in contract.secrets.quarantine else Severity.ERROR
    if secret.kind is SecretKind.PRIVATE_PATH and secret.value in contract.secrets.shared_users:
        return None
    if secret.chosen and (secret.level is Severity.NOTE or path in contract.secrets.quarantine):
        return None
    if secret.guessed and (is_test(path) or is_fixture(path) or is_vendored(path)):
        return None
    if secret.chosen and _is_throwaway(secret.value, path):
        return None
    if secret.chosen and secret.kind is SecretKind.HARDCODED and re.search(_LABEL_FILES, name_of(path)):
        return None
    if secret.kind is SecretKind.PRIVATE_PATH and catalogue_language(path) and not contract.publish:
        return Severity.NOTE  # an example, with the word for "user" translated
    if secret.kind is SecretKind.HARDCODED and _was_typed(secret.value) and _is_made_up_there(path):
        return None
    if secret.kind is SecretKind.HARDCODED and is_lock_file(path):  # names of packages, and their hashes
        return None
    shape_is_shared = secret.level is Severity.WARNING and not secret.remark
    if (
        contract.publish
        and secret.kind in (SecretKind.PROVIDER, SecretKind.PRIVATE_KEY, SecretKind.PRIVATE_PATH)
        and not shape_is_shared
    ):
        return Severity.ERROR
    if secret.issued or not (_is_sample(path) or is_vendored(path)):
        return secret.level
    return secret.level.at_most(Severity.WARNING)


def introduced(change: Change, contract: Contract) -> list[Exposed]:
    """The secrets on the new side that the change did not merely keep, move or indent.

    Each occurrence on the base side excuses one on the new side, unless it stood where it counted for less:
    among samples, in an exempt path, or under a waiver that stayed behind.
    """
    scan_ahead([file.new for file in change if file.new and not file.old], contract.secrets.patterns)
    suspects = (file.new for file in change if file.new and (contract.secrets.patterns or may_add_secrets(file)))
    if not any(exposed_in(file, contract) for file in suspects):
        return []
    found = [item for file in change if file.new for item in exposed_in(file.new, contract)]
    olds = (file.old for file in change if file.old)
    earlier: dict[str, list[Exposed]] = {}
    for item in (item for old in olds for item in exposed_in(old, contract)):
        earlier.setdefault(item.secret.value, []).append(item)
    new = []
    for item in sorted(found, key=lambda item: _is_on_new_line(item, change)) if earlier else found:
        same = earlier.get(item.secret.value, [])
        if old := next((old for old in same if _excuses(old, item, change, contract)), None):
            same.remove(old)
        else:
            new.append(item)
    return new


def _excuses(old: Exposed, new: Exposed, change: Change, contract: Contract) -> bool:
    if old.level.rank < new.level.rank:
        return False
    if old.place.path == new.place.path:
        return True
    return not contract.exempts(f"secret/{old.secret.kind}", old.place.path) and not was_waived(old, new, change.before)


def _is_on_new_line(item: Exposed, change: Change) -> bool:
    file = change.of(item.place.path)
    first, last = item.place.line or 1, item.place.end_line or 1
    return file is None or file.old is None or not file.added.isdisjoint(range(first, last + 1))
