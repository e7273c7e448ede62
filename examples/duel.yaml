# duel.json, as YAML.
name: Knight against orc
ruleset: dice
stakes: damage
sides:
  - name: Knight
    contestants:
      - name: Knight
        attributes: {BS: 11, BE: 14}
        skills: {Sword: 3}
        attacks:
          - {name: Longsword, skill: Sword, damage: 5, dice: 1d8+1}
  - name: Orc
    contestants:
      - name: Orc
        attributes: {BP: 12, BE: 15}
        skills: {Axe: 2}
        attacks:
          - {name: Battle axe, skill: Axe, damage: 6, dice: 1d12}
