// Edits on their way to the server: sent one at a time, in order, and again until they arrive.
// They wait in the tab's storage, so a reload or a lost connection loses none.

const RETRY_MS = 2000;
const PATIENCE_MS = 30000;

export class Outbox {
  /** "offline" or "signed out" while the first edit cannot be delivered. */
  trouble = "";
  #sending = false;

  /** `answered(edit, reply)` hears of each edit that arrives, and `changed()` of every step. */
  constructor(url, { answered, changed }) {
    Object.assign(this, { url, answered, changed });
    this.edits = JSON.parse(sessionStorage.getItem(`outbox ${url}`) ?? "[]");
  }

  add(edit) {
    this.edits.push(edit);
    this.#store();
    this.send();
  }

  async send() {
    this.changed();
    if (this.#sending) return;
    this.#sending = true;
    while (this.edits.length) {
      const reply = await this.#deliver(this.edits[0]);
      if (reply) {
        const edit = this.edits.shift();
        this.#store();
        this.answered(edit, reply);
      }
      this.changed();
      if (!reply) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#sending = false;
  }

  #store() {
    sessionStorage.setItem(`outbox ${this.url}`, JSON.stringify(this.edits));
  }

  async #deliver({ question, fields }) {
    try {
      const response = await fetch(`${this.url}${question}/`, {
        method: "POST",
        body: new URLSearchParams(fields),
        headers: { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] },
        redirect: "manual",
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      const { ok, status, type } = response;
      const signedOut = type === "opaqueredirect" || status === 403;
      this.trouble = signedOut ? "signed out" : status > 500 ? "offline" : "";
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
