// Edits on their way to the server: sent one at a time, in order, and again until they arrive.
// They wait in the browser's storage, so a reload or a lost connection loses none.

import { Shelf } from "./shelf.js";

const RETRY_MS = 2000;
const PATIENCE_MS = 30000;

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

export const signedOut = ({ type, status }) => type === "opaqueredirect" || status === 403;

export class Outbox {
  /** "offline" or "signed out" while the first edit cannot be delivered. */
  trouble = "";
  #sending = false;

  /**
   * `answered(edit, reply)` hears of each edit that arrives, and `changed()` of every step.
   * Tabs that share a `shelf` may each send an edit, so the server must store it only once.
   */
  constructor(url, { answered, changed, shelf = new Shelf(sessionStorage, `outbox ${url}`) }) {
    Object.assign(this, { url, answered, changed, shelf });
    addEventListener("storage", ({ key }) => key?.startsWith(shelf.prefix) && this.send());
  }

  get edits() {
    return this.shelf.all();
  }

  add(edit) {
    // Ids sort by time, even if the clock is put back. The random part keeps two tabs' apart.
    const time = Math.max(Date.now(), parseInt(this.edits.at(-1)?.id ?? 0) + 1);
    const id = `${time} ${Math.random()}`;
    this.shelf.put(id, { ...edit, id });
    this.send();
  }

  async send() {
    this.changed();
    if (this.#sending) return;
    this.#sending = true;
    for (let edit; (edit = this.edits[0]); ) {
      const reply = await this.#deliver(edit);
      if (reply) {
        this.shelf.remove(edit.id);
        this.answered(edit, reply);
      }
      this.changed();
      if (!reply) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#sending = false;
    if (!this.trouble) return;
    this.trouble = ""; // Another tab has delivered them.
    this.changed();
  }

  async #deliver({ question, fields }) {
    try {
      const response = await fetch(`${this.url}${question}/`, {
        method: "POST",
        body: new URLSearchParams(fields),
        headers: { "X-CSRFToken": csrfToken() },
        redirect: "manual",
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      const { ok, status } = response;
      const busy = status > 500 || status === 408 || status === 429;
      this.trouble = signedOut(response) ? "signed out" : busy ? "offline" : "";
      if (this.trouble) return null;
      if (ok) return await response.json();
      const gone = status === 404;
      return { refusal: gone ? "This question has been deleted." : "The server could not store it." };
    } catch {
      this.trouble = "offline";
      return null;
    }
  }
}
