"""What each contestant was called at each event. An id that an undo freed may be another's later."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from itertools import groupby

from upperhand.rules.labels import numbered
from upperhand.rules.play.cast import cast_of
from upperhand.schemas.play.position import Contest


class Cast(dict[str, str]):
    """By id, the names of those who are in the contest now."""

    def __init__(self, contest: Contest) -> None:
        super().__init__(zip((sheet.id for sheet in contest.sheets), cast_of(contest).labels, strict=True))
        self._contest = contest
        self.setup = contest.setup

    def at(self, id_: str, seq: int) -> str:
        departed = self._contest.departed
        if id_ in self._contest.former_names or (departed and seq <= departed[-1].seq):
            holders = self._former.get(id_, [])
            if (index := bisect_left(holders, (seq,))) < len(holders):
                return holders[index][1]
        return self.get(id_, id_)

    @cached_property
    def _former(self) -> Mapping[str, list[tuple[int, str]]]:
        """By id, in order: each renaming, or undo that took a holder back, and their name until then."""
        former = {id_: list(called) for id_, called in self._contest.former_names.items()}
        seated = [sheet.name for sheet in self._contest.sheets]
        for seq, group in groupby(reversed(self._contest.departed), key=lambda each: each.seq):
            gone = list(group)[::-1]
            seated[gone[0].seat :] = [each.name for each in gone]
            for each, label in zip(gone, numbered(seated)[gone[0].seat :], strict=True):
                former.setdefault(each.id, []).append((seq, label))
        return {id_: sorted(holders) for id_, holders in former.items()}
