// What the coach's pages keep in the tab, so that a reload finds them as they were.

/**
 * @param {string} name
 * @returns {any} Null if nothing is kept.
 */
export function kept(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`briscola.${name}.v1`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  try {
    sessionStorage.setItem(`briscola.${name}.v1`, JSON.stringify(value));
  } catch {
    // In a browser that stores nothing, a page opens at its start.
  }
}
