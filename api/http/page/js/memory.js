// The little that one phone keeps for itself. Private browsing may forbid storage, and then it lasts until reload.

const PREFIX = "table-referee.v1.";
const held = new Map();

export function recall(name) {
  try {
    return held.has(name) ? held.get(name) : JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    held.delete(name);
  } catch {
    held.set(name, value);
  }
}
