# Invented monsters. Their challenges are estimates.
- name: Granary Rat
  challenge: '0'
  size: tiny
  type: beast
  ac: 11
  hp: 2
  hit_dice: 1d4
  scores: {STR: 3, DEX: 12, CON: 10, INT: 2, WIS: 10, CHA: 4}
  attacks:
  - {name: Nip, to_hit: 1, damage: 1 piercing}

- name: Ditch Cutpurse
  challenge: 1/8
  size: medium
  type: humanoid
  ac: 12
  hp: 9
  hit_dice: 2d8
  scores: {STR: 10, DEX: 14, CON: 10, INT: 10, WIS: 9, CHA: 11}
  attacks:
  - {name: Knife, to_hit: 4, damage: 1d4+2 piercing}
  - {name: Sling, to_hit: 4, damage: 1d4+2 bludgeoning, ranged: true}

- name: Tunnel Skitter
  challenge: 1/8
  size: small
  type: monstrosity
  ac: 12
  hp: 7
  hit_dice: 2d6
  scores: {STR: 8, DEX: 15, CON: 10, INT: 5, WIS: 9, CHA: 6}
  abilities: [Pack Tactics]
  attacks:
  - {name: Mandibles, to_hit: 4, damage: 1d4+2 piercing}

- name: Heath Jackal
  challenge: 1/4
  size: medium
  type: beast
  ac: 12
  hp: 13
  hit_dice: 3d8
  scores: {STR: 13, DEX: 14, CON: 11, INT: 3, WIS: 12, CHA: 6}
  abilities: [Pack Tactics]
  attacks:
  - name: Bite
    to_hit: 4
    damage: 1d6+2 piercing
    dc: 11
    save: STR
    inflicts: {name: prone}

- name: Rattlebone Archer
  challenge: 1/4
  size: medium
  type: undead
  ac: 13
  hp: 13
  hit_dice: 3d8
  scores: {STR: 9, DEX: 15, CON: 10, INT: 6, WIS: 8, CHA: 5}
  vulnerabilities: [bludgeoning]
  immunities: [poison]
  condition_immunities: [poisoned]
  attacks:
  - {name: Warped Bow, to_hit: 4, damage: 1d8+2 piercing, ranged: true}
  - {name: Bone Shard, to_hit: 4, damage: 1d4+2 piercing}

- name: Bog Shambler
  challenge: 1/2
  size: medium
  type: undead
  ac: 9
  hp: 30
  hit_dice: 4d8+12
  scores: {STR: 15, DEX: 7, CON: 16, INT: 3, WIS: 6, CHA: 5}
  immunities: [poison]
  condition_immunities: [poisoned]
  abilities: [Undead Fortitude]
  attacks:
  - {name: Sodden Fist, to_hit: 4, damage: 1d8+2 bludgeoning}

- name: Toll Road Pikeman
  challenge: 1/2
  size: medium
  type: humanoid
  ac: 16
  hp: 16
  hit_dice: 3d8+3
  scores: {STR: 14, DEX: 11, CON: 13, INT: 10, WIS: 11, CHA: 10}
  attacks:
  - {name: Pike, to_hit: 4, damage: 1d10+2 piercing}

- name: Cloud of Ash Wasps
  challenge: 1/2
  size: medium
  type: swarm of tiny beasts
  ac: 12
  hp: 22
  hit_dice: 5d8
  scores: {STR: 3, DEX: 14, CON: 10, INT: 1, WIS: 8, CHA: 1}
  resistances: [bludgeoning, piercing, slashing]
  condition_immunities: [grappled, prone, restrained]
  abilities: [Swarm]
  attacks:
  - {name: Stings, to_hit: 4, damage: 2d4 piercing + 1d4 fire}

- name: Hearth Imp
  challenge: '1'
  size: tiny
  type: fiend
  ac: 13
  hp: 21
  hit_dice: 6d4+6
  scores: {STR: 6, DEX: 17, CON: 12, INT: 11, WIS: 11, CHA: 14}
  immunities: [fire]
  vulnerabilities: [cold]
  abilities: [Magic Resistance]
  attacks:
  - {name: Flung Coal, to_hit: 5, damage: 2d6 fire, ranged: true}
  - {name: Hot Claw, to_hit: 5, damage: 1d4+3 slashing}

- name: Thicket Weaver
  challenge: '1'
  size: large
  type: beast
  ac: 13
  hp: 26
  hit_dice: 4d10+4
  scores: {STR: 14, DEX: 15, CON: 12, INT: 2, WIS: 11, CHA: 4}
  attacks:
  - name: Fangs
    to_hit: 4
    damage: 1d8+2 piercing
    abilities:
    - 'on': hit
      if: {fails: CON, dc: 11}
      do: {damage: 2d6 poison, half: true}
  - name: Silk
    to_hit: 4
    ranged: true
    recharge: 5
    inflicts: {name: restrained, escape: 12}

- name: Hedge Priest
  challenge: '1'
  size: medium
  type: humanoid
  ac: 14
  hp: 27
  hit_dice: 5d8+5
  scores: {STR: 11, DEX: 10, CON: 12, INT: 11, WIS: 15, CHA: 12}
  casts_with: WIS
  caster_level: 3
  spell_dc: 12
  spell_attack: 4
  slots: [4, 2]
  spells: [Sacred Flame, Bless, Cure Wounds, Guiding Bolt, Hold Person]
  attacks:
  - {name: Cudgel, to_hit: 2, damage: 1d6 bludgeoning}

- name: Cellar Slick
  challenge: '2'
  size: large
  type: ooze
  ac: 8
  hp: 51
  hit_dice: 6d10+18
  scores: {STR: 15, DEX: 6, CON: 16, INT: 1, WIS: 6, CHA: 1}
  immunities: [acid]
  resistances: [piercing, slashing]
  condition_immunities: [blinded, charmed, frightened, prone]
  attacks:
  - {name: Lash, to_hit: 4, damage: 1d8+2 bludgeoning + 2d6 acid}

- name: Crypt Gnawer
  challenge: '2'
  size: medium
  type: undead
  ac: 13
  hp: 36
  hit_dice: 8d8
  scores: {STR: 14, DEX: 16, CON: 11, INT: 8, WIS: 10, CHA: 7}
  immunities: [poison]
  condition_immunities: [charmed, poisoned]
  attacks:
  - name: Numbing Claw
    to_hit: 5
    damage: 2d4+3 slashing
    save: CON
    dc: 11
    inflicts: {name: paralyzed, rounds: 10, save: CON, dc: 11}
  - {name: Gnaw, to_hit: 5, damage: 2d8+3 piercing}

- name: Quarry Brute
  challenge: '2'
  size: large
  type: giant
  ac: 12
  hp: 59
  hit_dice: 7d10+21
  scores: {STR: 19, DEX: 8, CON: 16, INT: 6, WIS: 8, CHA: 7}
  abilities: [Reckless]
  attacks:
  - {name: Sledge, to_hit: 6, damage: 2d8+4 bludgeoning}
  - {name: Rubble, to_hit: 6, damage: 2d6+4 bludgeoning, ranged: true}

- name: Briar Piper
  challenge: '2'
  size: small
  type: fey
  ac: 14
  hp: 36
  hit_dice: 8d6+8
  scores: {STR: 8, DEX: 17, CON: 12, INT: 12, WIS: 13, CHA: 17}
  abilities: [Magic Resistance]
  attacks:
  - {name: Thorn Dart, to_hit: 5, damage: 2d6+3 piercing, ranged: true}
  - name: Dreadful Tune
    recharge: 5
    area: 15-foot radius
    save: WIS
    dc: 13
    damage: 2d6 psychic
    inflicts: {name: frightened, ends: source_turn_end, rounds: 2}

- name: Free Company Captain
  challenge: '3'
  size: medium
  type: humanoid
  ac: 17
  hp: 58
  hit_dice: 9d8+18
  scores: {STR: 17, DEX: 12, CON: 14, INT: 12, WIS: 12, CHA: 14}
  saves: {STR: 5, WIS: 3}
  multiattack: [Shield Rim, 2 Broadsword]
  attacks:
  - {name: Broadsword, to_hit: 5, damage: 1d8+3 slashing}
  - name: Shield Rim
    to_hit: 5
    damage: 1d4+3 bludgeoning
    dc: 13
    save: STR
    inflicts: {name: prone}

- name: Strangling Willow
  challenge: '3'
  size: huge
  type: plant
  ac: 13
  hp: 59
  hit_dice: 7d12+14
  scores: {STR: 19, DEX: 6, CON: 15, INT: 3, WIS: 10, CHA: 3}
  vulnerabilities: [fire]
  resistances: [bludgeoning, piercing]
  multiattack: 2
  attacks:
  - name: Bough
    to_hit: 6
    damage: 1d10+4 bludgeoning
    inflicts:
      name: Held
      escape: 14
      sustained: true
      counts_as: [grappled, restrained]

- name: Reef Ripper
  challenge: '3'
  size: large
  type: monstrosity
  ac: 14
  hp: 60
  hit_dice: 8d10+16
  scores: {STR: 18, DEX: 13, CON: 15, INT: 3, WIS: 11, CHA: 5}
  abilities: [Blood Frenzy]
  multiattack: [Jaws, Barbed Fin]
  attacks:
  - {name: Jaws, to_hit: 6, damage: 2d8+4 piercing}
  - {name: Barbed Fin, to_hit: 6, damage: 1d6+4 slashing}

- name: Lantern Wraith
  challenge: '4'
  size: medium
  type: undead
  ac: 13
  hp: 55
  hit_dice: 10d8+10
  scores: {STR: 6, DEX: 16, CON: 12, INT: 11, WIS: 13, CHA: 16}
  resistances: ['nonmagical bludgeoning, piercing and slashing', cold]
  immunities: [necrotic, poison]
  condition_immunities: [grappled, poisoned, prone, restrained]
  attacks:
  - {name: Cold Grasp, to_hit: 5, damage: 4d6+3 necrotic, magical: true}

- name: Fen Drake
  challenge: '4'
  size: large
  type: dragon
  ac: 16
  hp: 76
  hit_dice: 9d10+27
  scores: {STR: 18, DEX: 12, CON: 16, INT: 6, WIS: 11, CHA: 8}
  resistances: [acid]
  multiattack: [Bite, Tail]
  attacks:
  - {name: Bite, to_hit: 6, damage: 1d10+4 piercing + 1d4 acid}
  - {name: Tail, to_hit: 6, damage: 1d8+4 bludgeoning}
  - {name: Bile Spray, recharge: 5, area: 30-foot line, save: DEX, dc: 13, damage: 7d6 acid, half: true}

- name: Moss Troll
  challenge: '5'
  size: large
  type: giant
  ac: 14
  hp: 85
  hit_dice: 9d10+36
  scores: {STR: 19, DEX: 11, CON: 18, INT: 7, WIS: 9, CHA: 6}
  vulnerabilities: [fire]
  multiattack: 3
  abilities:
  - name: Regrowth
    'on': turn_start
    if: {lacks: Scorched}
    do: {heal: 8}
  - name: Regrowth
    'on': hurt
    if: {kind: fire}
    do:
      inflict: {name: Scorched, ends: own_turn_end}
      to: self
  attacks:
  - {name: Knuckles, to_hit: 7, damage: 2d6+4 bludgeoning}

- name: Kiln Spirit
  challenge: '5'
  size: large
  type: elemental
  ac: 14
  hp: 102
  hit_dice: 12d10+36
  scores: {STR: 12, DEX: 18, CON: 16, INT: 6, WIS: 10, CHA: 8}
  immunities: [fire, poison]
  resistances: ['nonmagical bludgeoning, piercing and slashing']
  vulnerabilities: [cold]
  condition_immunities: [grappled, poisoned, prone]
  multiattack: 2
  attacks:
  - {name: Searing Arm, to_hit: 7, damage: 2d8+4 fire}

- name: Tower Exile
  challenge: '6'
  size: medium
  type: humanoid
  ac: 15
  hp: 60
  hit_dice: 11d8+11
  scores: {STR: 9, DEX: 14, CON: 12, INT: 18, WIS: 12, CHA: 11}
  saves: {INT: 7, WIS: 4}
  casts_with: INT
  caster_level: 9
  spell_dc: 15
  spell_attack: 7
  slots: [4, 3, 3, 2, 1]
  spells: [Ray of Frost, Magic Missile, Shield, Scorching Ray, Lightning Bolt, Ice Storm, Hold Monster]
  attacks:
  - {name: Staff, to_hit: 2, damage: 1d6 bludgeoning}

- name: Velvet Knife
  challenge: '7'
  size: medium
  type: humanoid
  ac: 16
  hp: 91
  hit_dice: 14d8+28
  scores: {STR: 11, DEX: 19, CON: 14, INT: 13, WIS: 13, CHA: 12}
  saves: {DEX: 7, INT: 4}
  abilities: [Evasion, Assassinate]
  multiattack: 2
  attacks:
  - name: Stiletto
    to_hit: 7
    damage: 1d6+4 piercing
    abilities:
    - 'on': hit
      if: {fails: CON, dc: 14}
      do: {damage: 4d6 poison, half: true}
  - name: Hand Bow
    to_hit: 7
    damage: 1d6+4 piercing
    ranged: true
    abilities:
    - 'on': hit
      if: {fails: CON, dc: 14}
      do: {damage: 4d6 poison, half: true}

- name: Well Watcher
  challenge: '8'
  size: large
  type: aberration
  ac: 16
  hp: 136
  hit_dice: 16d10+48
  scores: {STR: 19, DEX: 10, CON: 17, INT: 17, WIS: 15, CHA: 16}
  saves: {INT: 6, WIS: 5}
  resistances: [psychic]
  multiattack: 3
  attacks:
  - name: Feeler
    to_hit: 7
    damage: 2d8+4 bludgeoning
    inflicts:
      name: Held
      escape: 15
      sustained: true
      counts_as: [grappled, restrained]
  - name: Drowning Thought
    recharge: 5
    area: 30-foot cone
    save: INT
    dc: 14
    damage: 5d8 psychic
    inflicts: {name: stunned, ends: own_turn_end}

- name: Bronze Doorkeeper
  challenge: '9'
  size: large
  type: construct
  ac: 18
  hp: 157
  hit_dice: 15d10+75
  scores: {STR: 22, DEX: 9, CON: 20, INT: 3, WIS: 11, CHA: 1}
  immunities: [poison, psychic]
  resistances: ['nonmagical bludgeoning, piercing and slashing']
  condition_immunities: [charmed, frightened, paralyzed, poisoned]
  abilities: [Magic Resistance]
  multiattack: 2
  attacks:
  - {name: Gate Bar, to_hit: 10, damage: 3d10+6 bludgeoning, magical: true}

- name: Dawn Herald
  challenge: '10'
  size: medium
  type: celestial
  ac: 18
  hp: 144
  hit_dice: 17d8+68
  scores: {STR: 19, DEX: 18, CON: 18, INT: 16, WIS: 19, CHA: 20}
  saves: {WIS: 8, CHA: 9}
  resistances: [radiant, 'nonmagical bludgeoning, piercing and slashing']
  condition_immunities: [charmed, frightened]
  abilities: [Magic Resistance]
  multiattack: 2
  aids:
  - {name: Mending Light, heals: 5d8+5, uses: 2, per: day}
  attacks:
  - {name: Sun Spear, to_hit: 8, damage: 1d8+4 piercing + 4d8 radiant, magical: true}

- name: Glacier Jarl
  challenge: '11'
  size: huge
  type: giant
  ac: 17
  hp: 195
  hit_dice: 17d12+85
  scores: {STR: 25, DEX: 10, CON: 21, INT: 10, WIS: 12, CHA: 14}
  saves: {CON: 9, WIS: 5}
  immunities: [cold]
  multiattack: 2
  attacks:
  - name: Ice Maul
    to_hit: 11
    damage: 4d10+7 bludgeoning
    dc: 17
    save: STR
    inflicts: {name: prone}
  - {name: Hurled Floe, to_hit: 11, damage: 4d8+7 bludgeoning, ranged: true}

- name: Bailiff of the Pit
  challenge: '13'
  size: large
  type: fiend
  ac: 18
  hp: 210
  hit_dice: 20d10+100
  scores: {STR: 22, DEX: 15, CON: 20, INT: 16, WIS: 15, CHA: 19}
  saves: {CON: 10, WIS: 7, CHA: 9}
  immunities: [fire, poison]
  resistances: [cold, 'nonmagical bludgeoning, piercing and slashing']
  condition_immunities: [poisoned]
  abilities: [Magic Resistance]
  multiattack: 3
  attacks:
  - name: Hooked Chain
    to_hit: 11
    damage: 3d8+6 slashing + 2d6 fire
    inflicts:
      name: Held
      escape: 17
      sustained: true
      counts_as: [grappled, restrained]
    magical: true
  - {name: Writ of Flame, recharge: 5, area: 20-foot radius, save: DEX, dc: 17, damage: 10d6 fire, half: true}

- name: Hollow Queen
  challenge: '16'
  size: medium
  type: undead
  ac: 17
  hp: 180
  hit_dice: 24d8+72
  scores: {STR: 11, DEX: 16, CON: 16, INT: 20, WIS: 15, CHA: 18}
  saves: {CON: 8, INT: 10, WIS: 7}
  immunities: [necrotic, poison]
  resistances: ['nonmagical bludgeoning, piercing and slashing']
  condition_immunities: [charmed, frightened, paralyzed, poisoned]
  abilities:
  - name: Legendary Resistance
    'on': save
    do: {result: success}
    spend: Legendary Resistance
  pools:
    Legendary Resistance: {size: 3, per: day}
  casts_with: INT
  caster_level: 15
  spell_dc: 18
  spell_attack: 10
  slots: [4, 3, 3, 3, 2, 1, 1, 1]
  spells: [Chill Touch, Shield, Counterspell, Fireball, Blight, Cone of Cold, Disintegrate, Finger of Death, Power
      Word Stun]
  attacks:
  - {name: Withering Hand, to_hit: 10, damage: 5d6 necrotic, magical: true, legendary: 1}
  - {name: Court of Sighs, takes: none, legendary: 3, area: 20-foot radius, save: CON, dc: 18, damage: 5d6 necrotic,
    half: true}

- name: Old Cinderwing
  challenge: '18'
  size: gargantuan
  type: dragon
  ac: 20
  hp: 297
  hit_dice: 17d20+119
  scores: {STR: 27, DEX: 11, CON: 24, INT: 16, WIS: 14, CHA: 20}
  saves: {DEX: 6, CON: 13, WIS: 8, CHA: 11}
  immunities: [fire]
  multiattack: [Bite, 2 Claw]
  abilities:
  - name: Legendary Resistance
    'on': save
    do: {result: success}
    spend: Legendary Resistance
  pools:
    Legendary Resistance: {size: 3, per: day}
  attacks:
  - {name: Bite, to_hit: 14, damage: 2d12+8 piercing + 3d6 fire}
  - {name: Claw, to_hit: 14, damage: 2d8+8 slashing}
  - {name: Tail, to_hit: 14, damage: 2d8+8 bludgeoning, takes: none, legendary: 1}
  - {name: Furnace Breath, recharge: 5, area: 60-foot cone, save: DEX, dc: 21, damage: 16d8 fire, half: true}
