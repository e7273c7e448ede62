// What the module keeps in Foundry, declared as fvtt-types asks.

interface Running {
  id?: string;
  scene?: string;
  contestants?: string[];
  unseen?: Record<string, { alias: string; label: string }>;
  after?: number;
  writable?: string[];
  written?: number;
}

interface SettingConfig {
  "upperhand.address": string;
  "upperhand.key": string;
  "upperhand.terms": string;
  "upperhand.autoNpcs": boolean;
  "upperhand.contest": Running;
}

interface FlagConfig {
  Actor: { upperhand: { sheet: string } };
  Token: { upperhand: { part: string } };
  ChatMessage: {
    upperhand: { move: { contest: string; version: number; contestant: string | null; command: string } };
  };
}
