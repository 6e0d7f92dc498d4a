// Keeps the screen on at a table. Browsers allow that only on a secure page, which a guest's plain HTTP is not.

let wanted = false;
/** @type {Promise<WakeLockSentinel | null>} */
let lock = Promise.resolve(null);

/** @param {boolean} on */
export function keepScreenOn(on) {
  wanted = on;
  update();
}

// Each change waits for the one before it, so that there is never more than one lock.
function update() {
  lock = lock
    .then(async (held) => {
      if (wanted && held && !held.released) return held;
      await held?.release();
      return wanted && !document.hidden && navigator.wakeLock ? navigator.wakeLock.request("screen") : null;
    })
    .catch(() => null); // The browser may refuse, as it does when the battery is low.
}

// The browser lets go of the lock whenever the page is hidden.
document.addEventListener("visibilitychange", update);
