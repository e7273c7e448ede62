// Ways to keep typing and scrubbing from flooding the server.

/** Run `work` once calls have stopped for `ms`. @param {number} ms @param {() => unknown} work */
export function debounced(ms, work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, ms);
  };
}

/**
 * Run `work` one at a time. Calls that come meanwhile become one more run, and all settle when that ends.
 * @param {() => Promise<unknown>} work
 */
export function coalesced(work) {
  /** @type {Promise<void> | null} */
  let running = null;
  let wanted = false;
  async function drain() {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    wanted = true;
    return (running ??= drain());
  };
}
