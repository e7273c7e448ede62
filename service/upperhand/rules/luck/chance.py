"""Where rolls come from.

Every draw has an address, and depends on nothing else but the secret. So play can resume from any
event, an undo re-rolls nothing, and two set-ups simulated with one seed meet the same luck.
"""

import hashlib
import re
from collections.abc import Sequence
from typing import Literal

from upperhand.rules.arithmetic import pick

Purpose = Literal[
    "initiative", "lot", "action", "reaction", "target", "damage", "action_again", "reaction_again"
]

# A trial's generator is Wang Yi's wyrand, which can jump to any place in its stream.
STRIDE = 0xA0761D6478BD642F
TWIST = 0xE7037ED1A0B428DB
PLACES_PER_SEAT = 67
PLACES_PER_ROUND = 257 * PLACES_PER_SEAT
PLACES_PER_TARGET = 1024 * PLACES_PER_ROUND
PLACES_PER_ACTION = 256 * PLACES_PER_TARGET
PLACES_PER_SCENE = 16 * PLACES_PER_ACTION
# A counter-blow counts as an action so many after the one that it answers, with its maker as the target.
COUNTER_ACTIONS = 8
D20_PLACES_PER_SCENE = 2**48 + 1
# Which half of which word decides what. Further handfuls of damage follow the first.
HALVES: dict[Purpose, int] = {"initiative": 0, "lot": 1, "action": 2, "reaction": 3, "target": 4, "damage": 5}
# The second of two rolls lies where the first would, in a scene that no adventure has.
SECONDS: dict[Purpose, Purpose] = {"action": "action_again", "reaction": "reaction_again"}
PLACES_TO_SECOND = 128 * PLACES_PER_SCENE
HALVES |= {again: HALVES[first] + 2 * PLACES_TO_SECOND for first, again in SECONDS.items()}

_WORD = 2**64 - 1
_BLOCK_BYTES = 64
_PADS = [bytes(byte ^ pad for byte in range(256)) for pad in (0x36, 0x5C)]
_TRIAL_SECRET = re.compile(r"trial:([0-9]{1,10}):([0-9]{1,12})(?::([1-9][0-9]?))?")


class Chance:
    """The dice of a live contest: a keyed hash, so they cannot be foreseen without the secret."""

    def __init__(self, secret: str, scene: int = 0) -> None:
        self.secret = secret
        self.scene = scene
        self._inner, self._outer = _keyed(secret.encode())

    def fraction(
        self,
        round_: int,
        turn: int,
        seat: int,
        purpose: Purpose,
        index: int = 0,
        action: int = 0,
        target: int = 0,
    ) -> int:
        """32 random bits for `seat`, in the turn of seat `turn`.

        `action` counts the actions that `turn` used before in this round. For a move with several targets,
        `target` is the seat of the one concerned, or for a lot the number already picked.
        """
        address = f"{round_}/{turn}/{seat}/{purpose}/{index}"
        if self.scene or action or target:
            address += f"/{self.scene}/{action}/{target}"
        return self._hashed(address)

    def after_extra_turns(self, count: int) -> "Chance":
        """An extra turn has the addresses of the one before it, so live play goes on as in a new scene."""
        return Chance(self.secret, count) if count and type(self) is Chance else self

    def _hashed(self, address: str) -> int:
        inner, outer = self._inner.copy(), self._outer.copy()
        inner.update(address.encode())
        outer.update(inner.digest())
        return int.from_bytes(outer.digest()[:4])

    def face(self, place: int, size: int, index: int) -> int:
        """A die of `d20`, whose address is one number. `index` counts the step's inputs before it."""
        return 1 + pick(self._hashed(f"d20/{self.scene}/{place}"), size)

    def target(self, round_: int, seat: int, foes: Sequence[int], action: int = 0, target: int = 0) -> int:
        """One of equally good targets, by lot."""
        return foes[pick(self.fraction(round_, seat, seat, "target", 0, action, target), len(foes))]


class TrialChance(Chance):
    """The dice of one simulated trial: the very ones that the kernel draws."""

    def __init__(self, seed: int, trial: int, scene: int = 0) -> None:
        super().__init__(trial_secret(seed, trial, scene), scene)
        self._key = word(seed_key(seed), trial)

    def fraction(
        self,
        round_: int,
        turn: int,
        seat: int,
        purpose: Purpose,
        index: int = 0,
        action: int = 0,
        target: int = 0,
    ) -> int:
        """`seat` adds nothing here: the turn, the purpose and the target already say who rolls."""
        half = HALVES[purpose] + index
        place = round_ * PLACES_PER_ROUND + turn * PLACES_PER_SEAT + half // 2
        if self.scene or action or target:
            place += self.scene * PLACES_PER_SCENE + action * PLACES_PER_ACTION + target * PLACES_PER_TARGET
        bits = word(self._key, place)
        return bits & 0xFFFFFFFF if half % 2 else bits >> 32

    def face(self, place: int, size: int, index: int) -> int:
        return 1 + pick(word(self._key, self.scene * D20_PLACES_PER_SCENE + place) & 0xFFFFFFFF, size)


def _keyed(key: bytes) -> list["hashlib._Hash"]:
    """The inner and outer hashes of HMAC-SHA-256 (RFC 2104). Copying them is twice as fast as `hmac`."""
    block = (hashlib.sha256(key).digest() if len(key) > _BLOCK_BYTES else key).ljust(_BLOCK_BYTES, b"\0")
    return [hashlib.sha256(block.translate(pad)) for pad in _PADS]


def word(key: int, place: int) -> int:
    """The 64 bits at `place` in the stream that starts at `key`."""
    state = (key + place * STRIDE) & _WORD
    product = state * (state ^ TWIST)
    return (product >> 64) ^ (product & _WORD)


def seed_key(seed: int) -> int:
    """Hashed, so that neighbouring seeds share nothing."""
    return int.from_bytes(bytes.fromhex(secret_for_seed(seed))[:8])


def secret_for_seed(seed: int) -> str:
    return hashlib.sha256(f"seed:{seed}".encode()).hexdigest()


def trial_secret(seed: int, trial: int, scene: int = 0) -> str:
    return f"trial:{seed}:{trial}:{scene}" if scene else f"trial:{seed}:{trial}"


def chance_for(secret: str) -> Chance:
    """The dice that a revealed secret stands for, a live contest's or a trial's."""
    trial = _TRIAL_SECRET.fullmatch(secret)
    return TrialChance(int(trial[1]), int(trial[2]), int(trial[3] or 0)) if trial else Chance(secret)


def commitment_to(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
