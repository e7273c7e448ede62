"""The notices of a set-up or an adventure."""

from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.adventure.warnings import adventure_notices
from upperhand.rules.meaning.setups import as_meant
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import first_notices, notices_for
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.reviews import Notice
from upperhand.schemas.setup.setups import Setup


def review(written: Setup | Adventure) -> list[Notice]:
    subject, _ = as_meant(written)
    if isinstance(subject, Adventure):
        return first_notices(adventure_notices(subject, resolve_adventure(subject)))
    return first_notices(notices_for(subject, resolve(subject)))
