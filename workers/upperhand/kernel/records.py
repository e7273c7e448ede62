"""The records that `dice` and `cards` are played on.

Fields that every exchange reads come first, to share a cache line. A name means one thing in all records,
since a build takes fields to be constant by name.
"""

from upperhand.kernel.layout import Address, Flag, Record
from upperhand.rules.abilities import firing

# Move.role
ATTACK, AID, FLEE, PASS = range(4)
# Move.aim. With two sides each remembers its weakest foes; other aims look at every foe.
WEAKEST_REMEMBERED, RANDOM, WEAKEST, STRONGEST = range(4)
# Move.reach, of an aid
ANYONE, SELF, OTHERS = range(3)
# Effect.kind, Impact.kind. Those of aids come last.
DAMAGE, UNPAID, HINDRANCE, ADVANTAGE, BACKFIRE, INFLICT, HEAL, CURE, GRANT, GAIN = range(10)
# Field.known: how much of the first exchange is in the script.
NOTHING, ACTION_CHOSEN, ACTION_ROLLED, REACTION_CHOSEN, REACTION_ROLLED, PUSHED = range(6)
# Fighter.status. Someone is YIELDING if play made them yield: what lands with that blow may yet down them.
STANDING, YIELDING, ABSENT, FLED, DOWN = range(5)
# A fate is a set of bits: one for a status, and this one for having been revived on the way.
REVIVED = STATUSES = 5
FATES = 2 << REVIVED
# A trial's result is the winning side's number, or one of these.
DRAW, OUT_OF_ROUNDS, UNDECIDED = 0, -1, -2
# Row.trigger. A `miss` that deals damage is a `GRAZE`.
ROLL, DEFEND, DEAL, TAKE, GRAZE, HIT, MISS, ATTACKED, HURT, TURN_START, TURN_END, ROUND_END = range(12)
# Bearer.stage: how far their turn in this round has come.
TO_START, STARTED, ENDED = range(3)
# What has come of a move, over all trials. An area attack has `further` exchanges after its first.
MOVE_COUNTS = ("actions", "hits", "dealt", "downed", "clashes", "advantage_won", "further", "aids", "healed")


class Fighter(Record, in_lines=True):
    """Their address is also that of the cell of their vital, `left`."""

    # Play changes this line of fields in every build. They owe effort and tax that are yet to be paid.
    left: int
    actions_left: int
    status: int
    hindrance: int
    owes: int
    owes_tax: int
    backfire: int
    first_move: Address

    # Play changes this line in a build with tactics. Their `slots` hold so many conditions, which add up to
    # the next four. Drain is damage less healing.
    held: int
    added_modifier: int
    added_armor: int
    drain: int
    stuns: int
    was_revived: Flag
    has_next_skill: Flag
    # What the table's die showed for this round's initiative.
    entered: int

    # Where their draws lie in a round's.
    stream: int
    side: Address
    defenses: Address
    die: Address
    die_outcomes: int
    # Added to initiative, as is the attribute at `speed_cell` if there is one.
    speed: int
    seat: int
    paths: Address
    # The side that remembers them if they are weakest.
    watcher: Address
    yield_at: int
    tally: Address
    speed_cell: Address
    body_cell: Address
    mind_cell: Address
    body_track: int
    mind_track: int
    unhurt: int
    other_vitals: Address
    more_actions: int
    acts_from: int
    arrives: int
    slots: Address
    bearer: Address
    # Lists a `Stage` for each of the contest's skills, if it has a list of them.
    stages: Address

    # Play changes this line where there are teams or chips. All of a team but its leader are in the back.
    is_back: Flag
    assists: Flag
    chips: int
    keeps_turn: Flag
    # In a fixed order, it changes their key in that too, which is 0 until they have rolled.
    fixed_key: int
    # From their `stream` to that of the copy whose initiative they share.
    to_group: int


class Stage(Record):
    """A fighter's moves while one skill is the round's."""

    first_move: Address
    defenses: Address


class FighterTally(Record):
    """`by_status` and `by_left` list how many trials ended with each. In others they ended up `revived`."""

    taken: int
    fatigue: int
    by_status: Address
    by_left: Address
    revived: int


class Side(Record, in_lines=True):
    """Sides are numbered from 1. Play changes only the first line of fields."""

    # So many foes, listed at `weakest`, have `least` left. If 0, they must be found again.
    tied: int
    # The foe, when there is only one of those.
    sole: Address
    least: int
    standing: int
    # The index, in the field's list of those standing, after its own members.
    end: int
    advantage: int
    # How many of its front rank stand.
    in_front: int
    to_come: int

    weakest: Address
    number: int
    members: Address
    members_end: Address
    # Lists how many trials ended with each union of its members' fates.
    by_fates: Address
    lead: int


class Effect(Record):
    """One thing that a move does if it works."""

    kind: int
    points: int
    handful: Address
    handful_outcomes: int
    more_handfuls: Address
    adds_margin: Flag
    # An offset from the other fighter's `paths`.
    harms: int
    condition: Address
    # Lists by seat the points that the table rolled, or `NO_CAP`.
    shown: Address
    next_effect: Address


class Move(Effect):
    """One line of a plan, or a reaction: a way to roll, starting with its first effect."""

    die: Address
    die_outcomes: int
    # Cells, unless play cannot change them: then they are part of `modifier`.
    skill: Address
    attribute: Address
    modifier: int
    # The attribute that adds to its blow, unless that is at `strength_cell`.
    strength: int
    strength_cell: Address
    aim: int

    actions: int
    hits: int
    dealt: int
    downed: int
    clashes: int
    advantage_won: int
    further: int
    aids: int
    healed: int

    is_conditional: Flag
    # The cell of the uses that are left, as `power_uses` is of its power's.
    uses: Address
    # An offset from the other fighter's `defenses`.
    against: int
    effort_before: int
    effort_after: int
    reserve: int
    # The cell that pays effort, unless one listed at `payers` is richer.
    payer: Address
    payers: Address
    payer_count: int
    level: int
    power_uses: Address
    # The cell of the round in which its power can be used again, as `recharged` is of its own.
    ready: Address
    tax: int
    taxed: Address
    windup: int
    backfires: int
    recharged: Address
    recharge: int
    role: int
    when: Address
    tests_targets: Flag
    needs_power: Flag
    # The move that is rolled while its maker `has_next_skill`, if that is another.
    instead: Address
    # Cells by a target's seat: the move to make against them in its place if that is usable, or 0.
    better: Address
    # It is an aid, picks several, or tests its targets.
    is_selective: Flag
    is_area: Flag
    most_targets: int
    # Some foe may be out of its reach.
    meets_cover: Flag
    is_ranged: Flag
    never_clashes: Flag
    reach: int
    revives: Flag
    has_check: Flag
    takes_next_skill: Flag
    # The cell of the pool that pays its `cost`.
    spends: Address
    cost: int
    # What abilities may test of it, and the first of its own.
    facts: int
    rows: Address
    can_graze: Flag
    # A counter-blow may be a hindrance that the plan rolls only once.
    is_unlimited: Flag
    # Its steady part in the choice of who rolls for a team.
    promise: int


class When(Record):
    """The tests of a line."""

    from_round: int
    to_round: int
    self_at_most: int
    foes_at_least: int
    allies_at_most: int
    # Lists `out_count` fighters.
    all_out: Address
    out_count: int
    if_covered: Flag
    # Lists a flag for each seat. The next two are conditions.
    target_is: Address
    target_has: Address
    target_lacks: Address
    target_at_most: int
    target_at_least: int


class Handful(Record):
    die: Address
    die_outcomes: int
    next: Address


class Path(Record):
    """Where damage to one trait of one fighter goes.

    It goes to a skill and an attribute if it has them, then to the contest's vital or the cell `other_vital`.
    """

    other_vital: Address
    armor: int
    first_attribute: Address
    first_skill: Address
    feels_armor: Flag


class Condition(Record):
    """`slot` is the offset, from a fighter's `slots`, of the place for a condition of this name."""

    slot: int
    rounds: int
    adds_modifier: int
    adds_armor: int
    adds_drain: int
    adds_stun: Flag
    # The stage of a turn that ends it, if any: its holder's, or that of whoever gave it.
    ends: int
    ends_with_source: Flag
    # Its bit among the conditions that abilities test, and the first of its own abilities.
    mark: int
    rows: Address


class Slot(Record):
    """`condition` holds through round `until`, or else that is a `turn_key`.

    The move `source`, if any, is credited with its drain.
    """

    condition: Address
    until: int
    source: Address


class Row(Record, firing.Row):
    """An ability. Its holder pays 1 from the pool at the offset `pays`, if that is not 0."""

    trigger: int
    next_row: Address
    pays: int
    takes_reaction: Flag
    # Its bit among those that fire once in a turn.
    once: int
    counter: Address
    first_deed: Address


class Moment(Record, firing.Moment):
    pass


class Deed(Record):
    """One thing that an ability lands. `what` is a condition, a pool's offset, or the kind of the damage."""

    kind: int
    what: int
    points: int
    is_on_other: Flag
    next_deed: Address


class Bearer(Record):
    """What a fighter needs for abilities. What those land is credited to the move `credited`."""

    stage: int
    has_reacted: Flag
    # The abilities that have fired once since the interval's `edges` came to `once_at`.
    onces: int
    once_at: int
    rows: Address
    # A bit for each trigger that they may come to have an ability on.
    triggers: int
    # List cells of what is left of each pool, and of its size.
    pools: Address
    pool_sizes: Address
    credited: Address


class Counter(Record):
    """A counter-blow, which answers an action of `turn` after they had used `actions_used`."""

    move: Address
    by: Address
    to: Address
    turn: Address
    actions_used: int


class Interval(Record):
    """What comes between actions, in a contest with abilities."""

    # Counter-blows lie from `counters` on. Those from `next_counter` up to `counters_end` are to be made.
    counters: Address
    next_counter: Address
    counters_end: Address
    # The one that is being made.
    countering: Address
    # The action under way is that of `turn`, who had used so many.
    turn: Address
    actions_used: int
    # Their area attack, if a counter-blow has suspended it, with all that it needs to go on. It has
    # `answered` so many of the targets that it lists.
    suspended: Address
    suspended_score: int
    suspended_botch: Flag
    suspended_strength: int
    suspended_backfire: int
    suspended_targets: Address
    suspended_picks: int
    answered: int
    # Counts the starts and ends of turns, if they are followed.
    edges: int
    follows_turns: Flag
    has_turn_ends: Flag
    # Lists everyone by seat.
    seated: Address
    seats: int
    moment: Address
    # Room to list the rows that may fire, and those that may change the damage which they deal.
    gathered: Address
    gathered_within: Address


class Impact(Record):
    """An effect that waits for the round's end. `what` is a path or a condition, and `move` is credited."""

    kind: int
    move: Address
    by: Address
    to: Address
    what: Address
    points: int


class Script(Record):
    """The exchange that is open, or forced, when play starts. Its targets are the field's `given_targets`."""

    action: Address
    reaction: Address
    is_clash: Flag
    action_score: int
    action_botch: Flag
    reaction_score: int
    reaction_botch: Flag


class Field(Record, in_lines=True):
    """The whole contest. Play changes only the first line of fields, and in a build with tactics `picks`."""

    round: int
    standing: int
    sides_standing: int
    # Adds up the numbers of the sides that have anyone standing.
    side_sum: int
    known: int
    is_mid_round: Flag
    is_resumed: Flag
    deferred_end: Address

    picks: int
    # Lists the `standing`, side by side.
    fighters: Address
    # The round's queue of turns. If play `is_resumed` within someone's turn, they are just before it.
    order: Address
    # Lists `LANES` keys that are behind everyone, and then the round's.
    turn_keys: Address
    keys: Address
    tied: Address
    sides: Address
    sides_end: Address
    max_rounds: int
    draws_cards: Flag
    for_advantage: Flag
    has_free_order: Flag
    only_winner_acts: Flag
    is_simultaneous: Flag
    is_opposed: Flag
    may_push: Flag
    is_capped: Flag
    for_chips: Flag
    given_order: Address
    turns_given: int
    script: Address
    given_targets: Address
    # Holds impacts up to `deferred_end`, starting with a copy of those that are `waiting`.
    deferred: Address
    deferred_limit: Address
    waiting: Address
    is_over: Flag
    result: int
    run: Address
    has_tactics: Flag
    has_other_dice: Flag
    armor_stops_half: Flag
    other_vital_count: int
    slot_bytes: int
    last_arrival: int
    pool: Address
    # Lists an action's targets, `picks` in number.
    picked: Address
    has_abilities: Flag
    # The offset, from anyone's `pools`, of their temporary points, and from their `paths` of the vital's.
    temporary: int
    vital_path: int
    interval: Address
    has_teams: Flag
    # The round's place in the list of skills, which each round works out. A counter-blow has a move for each.
    stage: int
    stage_count: int
    has_fixed_order: Flag


class Run(Record):
    """One call of the kernel. It plays `count` trials: those listed at `numbers`, or else from `first` on."""

    field: Address
    # Lists the lines that trials change, which are kept at `spare`.
    lines: Address
    line_count: int
    spare: Address
    seed_key: int
    scene_stream: int
    first: int
    numbers: Address
    count: int
    seats: int
    endings: Address
    # Unless 0, each trial is listed there, at `rounds` and, a byte for each seat, at `fates`.
    results: Address
    rounds: Address
    fates: Address
    # In an adventure, has a row for each of the cells listed at `cells`, with the value that it has as each
    # trial starts, and then as it ends.
    carried: Address
    cells: Address
    cell_count: int
    limited: int
    overflowed: Flag


class Ending(Record):
    count: int
    first_trial: int
