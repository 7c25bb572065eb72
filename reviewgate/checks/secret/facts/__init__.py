"""What the rules of this family share."""

from typing import NamedTuple

from reviewgate.model.findings import Place, Severity
from reviewgate.model.tree import File
from reviewgate.scanners.secret import Secret


class Exposed(NamedTuple):
    """A secret where it stands, and how severe it is there."""

    file: File
    secret: Secret
    place: Place
    level: Severity

    @property
    def what(self) -> str:
        return f"{self.secret.name} ({self.secret.remark})" if self.secret.remark else self.secret.name
