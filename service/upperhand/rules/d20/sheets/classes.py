"""An ordinary build of each of the SRD's twelve classes, with the SRD's subclass."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from upperhand.rules.d20.sheets.spells import Fields, proficiency_at, slots_at
from upperhand.rules.d20.words import SLOTS

# Most heroes have found a magic weapon by then. It gives no bonus here.
_MAGIC_WEAPONS_FROM = 6
_BLOWS = ["bludgeoning", "piercing", "slashing"]
_IN_MELEE = {"with": ["weapon", "melee"]}
_AFTER_ATTACKING = {"with": "after attacking"}


@dataclass
class Kit:
    """What a hero has at one level. `fields` are those of the sheet that a GM's own replace whole."""

    level: int
    mod: dict[str, int]
    ac: int = 10
    extra_attacks: int = 0
    hp_each_level: int = 0
    heals_more: bool = False
    saves: dict[str, int] = field(default_factory=dict)
    weapons: list[Fields] = field(default_factory=list)
    attacks: list[Fields] = field(default_factory=list)
    aids: list[Fields] = field(default_factory=list)
    abilities: list[Fields] = field(default_factory=list)
    pools: dict[str, Fields] = field(default_factory=dict)
    spells: list[str | Fields] = field(default_factory=list)
    fields: Fields = field(default_factory=dict)
    # The GM's first weapon, for the features that strike with it.
    wielded: Fields | None = None

    @property
    def proficiency(self) -> int:
        return proficiency_at(self.level)

    def reached(self, *levels: int) -> int:
        return sum(level <= self.level for level in levels)

    def dc(self, score: str) -> int:
        return 8 + self.proficiency + self.mod[score]

    def strike(self, name: str, score: str, dice: str, kind: str, more: int = 0, **fields: Any) -> Fields:
        return {
            "name": name,
            "to_hit": self.proficiency + self.mod[score],
            "damage": f"{dice}{self.mod[score] + more:+} {kind}",
            "magical": self.level >= _MAGIC_WEAPONS_FROM,
        } | fields

    def row(self, level: int, name: str, on: str, tests: Fields, do: Fields, **cost: Any) -> None:
        if self.level >= level:
            self.abilities.append({"name": name, "on": on, "if": tests, "do": do, **cost})

    def aid(self, level: int, name: str, **fields: Any) -> None:
        if self.level >= level:
            self.aids.append({"name": name, **fields})

    def attack(self, level: int, fields: Fields, **more: Any) -> None:
        if self.level >= level:
            self.attacks.append(fields | more)

    def pool(self, name: str, size: int, per: str) -> None:
        if size:
            self.pools[name] = {"size": size, "per": per}

    def casts(self, score: str, spells: str, slots: tuple[int, ...] | None = None) -> None:
        """Each of `spells` is known once there is a slot for it. After `<` is the level that outgrows it."""
        listed = (each.partition("<") for each in spells.split(", "))
        self.spells += (name for name, _, until in listed if self.level < int(until or 99))
        self.fields |= {"casts_with": score, "caster_level": self.level}
        self.fields["slots"] = slots_at(self.level) if slots is None else slots

    def half_slots(self) -> tuple[int, ...]:
        return slots_at((self.level + 1) // 2) if self.level > 1 else ()

    def evasion(self, level: int) -> None:
        self.row(level, "Evasion", "save", {"kind": "DEX"}, {"scale": 50})

    def heavy_armor(self) -> int:
        """Chain mail, splint and then plate, with a shield."""
        return 18 + self.reached(5, 8)


def _barbarian(kit: Kit) -> None:
    kit.ac = max(10 + kit.mod["DEX"] + kit.mod["CON"], 14 + kit.reached(5) + min(2, kit.mod["DEX"]))
    kit.extra_attacks = kit.reached(5)
    kit.weapons += (
        kit.strike("Greataxe", "STR", "1d12", "slashing"),
        kit.strike("Javelin", "STR", "1d6", "piercing", ranged=True),
    )
    axe = kit.wielded or kit.weapons[0]
    rage: list[Fields] = [
        {"on": "deal", "if": _IN_MELEE, "do": {"add": 2 + kit.reached(9, 16)}},
        {"on": "take", "if": {"kind": _BLOWS}, "do": {"scale": 50}},
        {"on": "save", "if": {"kind": "STR"}, "do": {"best_of": 2}},
    ]
    limit = {"uses": 2 + kit.reached(3, 6, 12, 17), "per": "day"} if kit.level < 20 else {}
    raging = {"name": "raging", "rounds": 10, "abilities": rage}
    kit.aid(1, "Rage", takes="bonus", to="self", grants=raging, **limit)
    kit.row(2, "Reckless Attack", "roll", {"with": ["melee", "own turn"], "has": "raging"}, {"best_of": 2})
    kit.row(2, "Reckless Attack", "defend", {"has": "raging"}, {"worst_of": 2})
    kit.row(2, "Danger Sense", "save", {"kind": "DEX"}, {"best_of": 2})
    kit.attack(3, axe, name="Frenzy", takes="bonus", only_if={"has": "raging"})
    mindless = {"kind": ["charmed", "frightened"], "has": "raging"}
    kit.row(6, "Mindless Rage", "save", mindless, {"result": "success"})
    brutal = {"add": f"{kit.reached(9, 13, 17)}d12"}
    kit.row(9, "Brutal Critical", "deal", {"with": ["critical", "melee"]}, brutal)
    kit.pool("Relentless Rage", 2 * kit.reached(11), "rest")
    relentless = {"has": "raging", "passes": "CON", "dc": 12}
    kit.row(11, "Relentless Rage", "fall", relentless, {"heal": 1}, spend="Relentless Rage")
    kit.attack(14, axe, name="Retaliation", takes="none")
    kit.row(14, "Retaliation", "hurt", {"with": "near"}, {"use": "Retaliation"}, reaction=True)
    if kit.reached(7):
        # Advantage on initiative is worth about this much.
        kit.fields["initiative"] = kit.mod["DEX"] + 3


def _bard(kit: Kit) -> None:
    kit.ac = 12 + kit.mod["DEX"]
    kit.weapons += (
        kit.strike("Rapier", "DEX", "1d8", "piercing"),
        kit.strike("Light Crossbow", "DEX", "1d8", "piercing", ranged=True),
    )
    die = f"1d{6 + 2 * kit.reached(5, 10, 15)}"
    kit.pool("Inspiration", max(1, kit.mod["CHA"]), "rest" if kit.reached(5) else "day")
    rows = [
        {"on": "roll", "do": {"add": die}},
        *({"on": on, "do": {"end": "inspired"}} for on in ("hit", "miss")),
    ]
    inspired = {"name": "inspired", "abilities": rows}
    kit.aid(1, "Bardic Inspiration", takes="bonus", to="others", spend="Inspiration", grants=inspired)
    kit.row(3, "Cutting Words", "defend", {}, {"add": die}, reaction=True, spend="Inspiration")
    kit.casts(
        "CHA",
        "Vicious Mockery, Healing Word, Sleep<5, Faerie Fire<7, Hideous Laughter, Thunderwave<6, Shatter, "
        "Hold Person, Hypnotic Pattern, Greater Invisibility, Hold Monster, Mass Cure Wounds, "
        "Animate Objects, Irresistible Dance, Power Word Stun, Power Word Kill",
    )
    secrets = {"Fireball": 6, "Counterspell": 6, "Cone of Cold": 10, "Heal": 14, "Disintegrate": 14}
    kit.spells += (name for name, level in secrets.items() if kit.reached(level))


def _cleric(kit: Kit) -> None:
    kit.ac, kit.heals_more = 18 + 2 * kit.reached(8), True
    kit.weapons.append(kit.strike("Mace", "STR", "1d6", "bludgeoning"))
    kit.pool("Channel Divinity", kit.reached(2, 6, 18), "rest")
    turned = {
        "name": "turned",
        "rounds": 10,
        "abilities": [
            {"on": "always", "do": {"bars": ["actions", "reactions"]}},
            {"on": "hurt", "do": {"end": "turned"}},
        ],
    }
    turning = {"name": "Turn Undead", "area": "30-foot radius", "save": "WIS", "dc": kit.dc("WIS")}
    kit.attack(2, turning, spend="Channel Divinity", only_if={"other_has": "undead"}, inflicts=turned)
    share = {"targets": 2, "heals": 5 * kit.level // 2, "only_if": {"other_at_most": 25}}
    kit.aid(2, "Preserve Life", spend="Channel Divinity", **share)
    strike = {"damage": f"{kit.reached(8, 14)}d8 radiant"}
    kit.row(8, "Divine Strike", "deal", {"with": "weapon"}, strike, once=True)
    kit.casts(
        "WIS",
        "Sacred Flame, Healing Word, Cure Wounds, Bless, Guiding Bolt, Spiritual Weapon, Hold Person, "
        "Lesser Restoration, Spirit Guardians, Mass Healing Word, Dispel Magic, Guardian of Faith, "
        "Banishment, Flame Strike, Mass Cure Wounds, Heal, Harm, Fire Storm, Holy Aura, Mass Heal",
    )


def _druid(kit: Kit) -> None:
    kit.ac = 14 + min(2, kit.mod["DEX"])
    kit.casts(
        "WIS",
        "Produce Flame, Shillelagh<5, Poison Spray, Healing Word, Cure Wounds, Entangle<9, Thunderwave<5, "
        "Moonbeam, Lesser Restoration, Call Lightning, Conjure Animals, Ice Storm, Blight, Wall of Fire, "
        "Insect Plague, Mass Cure Wounds, Heal, Sunbeam, Fire Storm, Sunburst",
    )
    if kit.reached(10):
        kit.fields |= {"immunities": ("poison",), "condition_immunities": ("poisoned",)}


def _sword_and_javelin(kit: Kit, dueling: int) -> None:
    kit.weapons += (
        kit.strike("Longsword", "STR", "1d8", "slashing", dueling),
        kit.strike("Javelin", "STR", "1d6", "piercing", ranged=True),
    )


def _fighter(kit: Kit) -> None:
    kit.ac, kit.extra_attacks = kit.heavy_armor() + kit.reached(10), kit.reached(5, 11, 20)
    _sword_and_javelin(kit, 2)
    kit.aid(1, "Second Wind", takes="bonus", to="self", heals=f"1d10+{kit.level}", uses=1, per="rest")
    surge = [{"on": "hit", "do": {"actions": 1}}]
    kit.aid(2, "Action Surge", takes="free", to="self", abilities=surge, uses=kit.reached(2, 17), per="rest")
    keen = {"with": "weapon", "natural": 20 - kit.reached(3, 15)}
    kit.row(3, "Improved Critical", "roll", keen, {"result": "critical"})
    kit.pool("Indomitable", kit.reached(9, 13, 17), "day")
    kit.row(9, "Indomitable", "save", {}, {"best_of": 2}, spend="Indomitable")
    kit.row(18, "Survivor", "turn_start", {"self_at_most": 50}, {"heal": max(1, 5 + kit.mod["CON"])})


def _monk(kit: Kit) -> None:
    kit.ac, kit.extra_attacks = 10 + kit.mod["DEX"] + kit.mod["WIS"], kit.reached(5)
    die = 4 + 2 * kit.reached(5, 11, 17)
    kit.weapons += (
        kit.strike("Quarterstaff", "DEX", f"1d{max(8, die)}", "bludgeoning"),
        kit.strike("Shortbow", "DEX", "1d6", "piercing", ranged=True),
    )
    fist = kit.strike(
        "Unarmed Strike", "DEX", f"1d{die}", "bludgeoning", takes="bonus", only_if=_AFTER_ATTACKING
    )
    kit.attack(1, fist)
    kit.pool("Ki", kit.level * kit.reached(2), "rest")
    kit.attack(2, fist, name="Flurry of Blows", times=2, spend="Ki")
    deflected = {"add": f"-1d10{-kit.level - kit.mod['DEX']:+}"}
    kit.row(3, "Deflect Missiles", "take", {"with": ["weapon", "ranged"]}, deflected, reaction=True)
    stun = {"inflict": {"name": "stunned", "ends": "source_turn_end"}}
    tests = _IN_MELEE | {"fails": "CON", "dc": kit.dc("WIS")}
    kit.row(5, "Stunning Strike", "hit", tests, stun, spend="Ki", once=True)
    kit.aid(6, "Wholeness of Body", to="self", heals=3 * kit.level, uses=1, per="day")
    kit.evasion(7)
    if kit.reached(10):
        kit.fields |= {"immunities": ("poison",), "condition_immunities": ("poisoned",)}
    if kit.reached(14):
        kit.saves = {score: modifier + kit.proficiency for score, modifier in kit.mod.items()}
    kit.row(14, "Diamond Soul", "save", {}, {"best_of": 2}, spend="Ki")
    faint = [{"on": "take", "if": {"without": "force"}, "do": {"scale": 50}}]
    empty = {"name": "empty-bodied", "counts_as": "invisible", "rounds": 10, "abilities": faint}
    kit.aid(18, "Empty Body", to="self", spend="Ki", cost=4, grants=empty)


def _paladin(kit: Kit) -> None:
    kit.ac, kit.extra_attacks = kit.heavy_armor(), kit.reached(5)
    _sword_and_javelin(kit, 2 * kit.reached(2))
    touches = 1 + kit.reached(2)
    kit.aid(1, "Lay on Hands", heals=5 * kit.level // touches, uses=touches, per="day")
    for slot in range(min(4, len(kit.half_slots())), 0, -1):
        kit.row(2, "Divine Smite", "deal", _IN_MELEE, {"damage": f"{slot + 1}d8 radiant"}, slot=slot)
    if kit.reached(6):
        aura = max(1, kit.mod["CHA"])
        kit.saves = {score: kit.saves.get(score, modifier) + aura for score, modifier in kit.mod.items()}
        rows = [{"on": "save", "do": {"add": aura}}]
        protected = {"name": "protected", "sustained": True, "abilities": rows}
        kit.aid(6, "Aura of Protection", takes="free", to="others", targets=2, uses=1, grants=protected)
    kit.fields["condition_immunities"] = ("charmed", "frightened")[: kit.reached(7, 10)]
    kit.row(11, "Improved Divine Smite", "deal", _IN_MELEE, {"damage": "1d8 radiant"})
    kit.casts("CHA", "Bless, Cure Wounds, Shield of Faith, Lesser Restoration", kit.half_slots())


def _ranger(kit: Kit) -> None:
    kit.ac, kit.extra_attacks = 12 + kit.mod["DEX"], kit.reached(5)
    archery = kit.proficiency + kit.mod["DEX"] + 2 * kit.reached(2)
    kit.weapons += (
        kit.strike("Longbow", "DEX", "1d8", "piercing", ranged=True, to_hit=archery),
        kit.strike("Rapier", "DEX", "1d8", "piercing"),
    )
    kit.row(
        3, "Colossus Slayer", "deal", {"with": "weapon", "other_at_most": 99}, {"damage": "1d8"}, once=True
    )
    kit.row(7, "Steel Will", "save", {"kind": "frightened"}, {"best_of": 2})
    kit.attack(11, kit.weapons[0], name="Volley", targets=3)
    kit.evasion(15)
    kit.row(20, "Foe Slayer", "deal", {"with": "weapon"}, {"add": max(1, kit.mod["WIS"])}, once=True)
    kit.casts("WIS", "Hunter's Mark, Cure Wounds, Conjure Animals", kit.half_slots())


def _rogue(kit: Kit) -> None:
    kit.ac = 11 + kit.reached(3) + kit.mod["DEX"]
    kit.weapons += (
        kit.strike("Shortsword", "DEX", "1d6", "piercing"),
        kit.strike("Shortbow", "DEX", "1d6", "piercing", ranged=True),
        kit.strike(
            "Off Hand", "DEX", "1d6", "piercing", -kit.mod["DEX"], takes="bonus", only_if=_AFTER_ATTACKING
        ),
    )
    sneak = {"damage": f"{(kit.level + 1) // 2}d6"}
    for opening in ("ally near", "advantage"):
        kit.row(
            1,
            "Sneak Attack",
            "deal",
            {"with": ["weapon", opening], "without": "disadvantage"},
            sneak,
            once=True,
        )
    kit.row(5, "Uncanny Dodge", "take", {"with": "attack"}, {"scale": 50}, reaction=True)
    kit.evasion(7)
    if kit.reached(15):
        kit.saves["WIS"] = kit.mod["WIS"] + kit.proficiency
    kit.row(17, "Thief's Reflexes", "turn_start", {"with": "first turn"}, {"actions": 1})
    kit.pool("Stroke of Luck", kit.reached(20), "rest")
    kit.row(20, "Stroke of Luck", "roll", {}, {"result": "success"}, spend="Stroke of Luck")


def _sorcerer(kit: Kit) -> None:
    kit.ac, kit.hp_each_level = 13 + kit.mod["DEX"], 1
    kit.pool("Sorcery", kit.level * kit.reached(2), "day")
    # A quickened spell leaves the action for a cantrip, which comes to one more cantrip.
    bolt = {"name": "Quickened Fire Bolt", "to_hit": kit.dc("CHA") - 8, "ranged": True, "magical": True}
    damage = f"{kit.reached(1, 5, 11, 17)}d10 fire"
    kit.attack(3, bolt, damage=damage, tags=["spell"], takes="bonus", spend="Sorcery", cost=2)
    affinity = {"add": max(1, kit.mod["CHA"])}
    kit.row(6, "Elemental Affinity", "deal", {"with": ["spell", "fire"]}, affinity, once=True)
    kit.casts(
        "CHA",
        "Fire Bolt, Acid Splash, Shield, Magic Missile, Burning Hands<5, Scorching Ray, Shatter, Fireball, "
        "Counterspell, Haste, Blight, Ice Storm, Cone of Cold, Hold Monster, Chain Lightning, Disintegrate, "
        "Finger of Death, Sunburst, Meteor Swarm",
    )


def _warlock(kit: Kit) -> None:
    kit.ac = 12 + kit.mod["DEX"]
    kit.pool(SLOTS[kit.reached(3, 5, 7, 9)], kit.reached(1, 2, 11, 17), "rest")
    kit.row(2, "Agonizing Blast", "deal", {"with": "Eldritch Blast"}, {"add": max(1, kit.mod["CHA"])})
    blessing = {"gain": {"Temporary": max(1, kit.level + kit.mod["CHA"])}}
    kit.row(1, "Dark One's Blessing", "hit", {"other_left_at_most": 0}, blessing)
    kit.pool("Dark One's Own Luck", kit.reached(6), "rest")
    kit.row(6, "Dark One's Own Luck", "save", {}, {"add": "1d10"}, spend="Dark One's Own Luck")
    kit.pool("Hurl Through Hell", kit.reached(14), "day")
    hurled = {"with": "attack", "other_lacks": "fiend"}
    kit.row(14, "Hurl Through Hell", "hit", hurled, {"damage": "10d10 psychic"}, spend="Hurl Through Hell")
    kit.casts(
        "CHA",
        "Eldritch Blast, Poison Spray, Hex, Burning Hands<5, Scorching Ray, Shatter, Hold Person, Fireball, "
        "Hypnotic Pattern, Blight, Banishment, Hold Monster",
        (),
    )
    arcana = ("Circle of Death", "Finger of Death", "Power Word Stun", "Power Word Kill")
    kit.spells += ({"name": name, "uses": 1} for name in arcana[: kit.reached(11, 13, 15, 17)])


def _wizard(kit: Kit) -> None:
    # Mage Armor, whose slot Arcane Recovery gives back.
    kit.ac = 13 + kit.mod["DEX"]
    evoked = {"with": "spell", "kind": ["fire", "cold", "lightning", "thunder", "Magic Missile"]}
    kit.row(10, "Empowered Evocation", "deal", evoked, {"add": max(1, kit.mod["INT"])}, once=True)
    kit.casts(
        "INT",
        "Fire Bolt, Acid Splash, Shield, Magic Missile, Sleep<5, Burning Hands<5, Scorching Ray, Shatter, "
        "Web<9, Hold Person, Fireball, Lightning Bolt, Counterspell, Hypnotic Pattern, Ice Storm, "
        "Banishment, Cone of Cold, Hold Monster, Chain Lightning, Disintegrate, Finger of Death, Sunburst, "
        "Meteor Swarm",
    )


class Class(NamedTuple):
    """`scores` are those of level 1. Each rise adds 2 to the first of `raises` that is under 20."""

    subclass: str
    hit_die: int
    saves: str
    scores: tuple[int, int, int, int, int, int]
    raises: str
    equip: Callable[[Kit], None]
    is_back: bool = False
    rises: tuple[int, ...] = (4, 8, 12, 16, 19)


CLASSES = {
    "barbarian": Class("Berserker", 12, "STR CON", (16, 14, 14, 8, 12, 10), "STR CON", _barbarian),
    "bard": Class("College of Lore", 8, "DEX CHA", (8, 14, 14, 10, 12, 16), "CHA DEX", _bard, True),
    "cleric": Class("Life Domain", 8, "WIS CHA", (14, 10, 14, 8, 16, 12), "WIS CON", _cleric),
    "druid": Class("Circle of the Land", 8, "INT WIS", (8, 14, 14, 12, 16, 10), "WIS CON", _druid, True),
    "fighter": Class("Champion", 10, "STR CON", (16, 12, 14, 10, 14, 8), "STR CON WIS", _fighter,
                     rises=(4, 6, 8, 12, 14, 16, 19)),
    "monk": Class("Way of the Open Hand", 8, "STR DEX", (10, 16, 14, 10, 14, 8), "DEX WIS", _monk),
    "paladin": Class("Oath of Devotion", 10, "WIS CHA", (16, 10, 14, 8, 12, 14), "STR CHA", _paladin),
    "ranger": Class("Hunter", 10, "STR DEX", (12, 16, 14, 10, 14, 8), "DEX CON", _ranger, True),
    "rogue": Class("Thief", 8, "DEX INT", (8, 16, 14, 12, 14, 10), "DEX CON WIS", _rogue,
                   rises=(4, 8, 10, 12, 16, 19)),
    "sorcerer": Class("Draconic Bloodline", 6, "CON CHA", (8, 14, 14, 10, 12, 16), "CHA CON", _sorcerer,
                      True),
    "warlock": Class("Fiend", 8, "WIS CHA", (8, 14, 14, 10, 12, 16), "CHA CON", _warlock, True),
    "wizard": Class("School of Evocation", 6, "INT WIS", (8, 14, 14, 16, 12, 10), "INT CON", _wizard, True),
}  # fmt: skip
