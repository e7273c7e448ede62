// The server writes facts.js from its own rules, in api/page_facts.py.

/** The long names of each usual attribute, the everyday one first. */
export const ATTRIBUTE_NAMES: Record<string, string[]>;
export const ATTRIBUTE_ROLES: string[];
export const CONTESTANTS: number;
/** A sheet with any of these fields is of d20. */
export const D20_SIGNS: string[];
export const DAMAGE_KINDS: string[];
export const KNOB_VALUES: number;
export const LEVELS: string[];
export const NAME_CHARS: number;
/** The triggers that an attack's abilities may have in dice and cards. */
export const ON_ATTACKS: string[];
export const SCORES: string[];
export const SHEET_KEYS: string[];
export const SIZES: string[];
export const SRD_CONDITIONS: string[];
/** Each moment at which a condition may end, in words. */
export const TURN_EDGES: Record<string, string>;
export const USUAL_DIE: string;
export const USUAL_MAX_IMPROVISE: number;
