// Why a contest cannot be followed just now.

import { reason } from "../core/format.js";
import { notice } from "../ui/blocks.js";

/** @param {import("../core/api.js").Problem} problem */
export function troubleNotice({ faults, isPassing }) {
  return notice([reason(faults[0]), isPassing && " Reconnecting…"], isPassing ? "warn" : "bad");
}
