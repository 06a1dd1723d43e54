// What this browser keeps from one load to the next. Only pages at the same host and port can read it.
// A private window may refuse to keep anything, and the page then does without.

/** @type {{ get: (key: string) => any, set: (key: string, value: unknown) => void, keys: (prefix: string) => string[] }} */
export const stored = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // The server still has whatever was saved.
    }
  },
  keys(prefix) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    } catch {
      return [];
    }
  },
};
