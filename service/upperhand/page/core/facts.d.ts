// The server writes facts.js from its own rules, in api/page_facts.py.

/** The long names of each usual attribute, the everyday one first. */
export const ATTRIBUTE_NAMES: Record<string, string[]>;
export const ATTRIBUTE_ROLES: string[];
export const CONTESTANTS: number;
export const KNOB_VALUES: number;
export const LEVELS: string[];
export const NAME_CHARS: number;
export const SHEET_KEYS: string[];
export const USUAL_DIE: string;
export const USUAL_MAX_IMPROVISE: number;
