// Named values in the browser's storage. Each has a key of its own, so tabs cannot undo each other.

export class Shelf {
  constructor(storage, name) {
    Object.assign(this, { storage, prefix: `v1 ${name} ` });
  }

  get(id) {
    return JSON.parse(this.storage.getItem(this.prefix + id));
  }

  /** In the order of their ids. */
  all() {
    const keys = Object.keys(this.storage).filter((key) => key.startsWith(this.prefix));
    return keys.sort().map((key) => JSON.parse(this.storage.getItem(key))).filter(Boolean);
  }

  put(id, value) {
    this.storage.setItem(this.prefix + id, JSON.stringify(value));
  }

  remove(id) {
    this.storage.removeItem(this.prefix + id);
  }
}
