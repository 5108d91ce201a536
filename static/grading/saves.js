// A grader's saves on one course. They outlive the tab, and any grading page delivers them.

import { Outbox } from "../outbox.js";
import { Shelf } from "../shelf.js";

export class Saves {
  /** `answered(edit, reply)` hears of each save that arrives, and `changed()` of every step. */
  constructor({ home, grader }, { answered, changed }) {
    this.grader = grader;
    /** The saves that the server did not apply, each kept until the grader has decided on it. */
    this.refused = new Shelf(localStorage, `refused ${grader} ${home}`);
    this.outbox = new Outbox(`${home}saves/`, {
      shelf: new Shelf(localStorage, `saves ${grader} ${home}`),
      answered: (edit, reply) => {
        // A correction takes the place of its refused save, which could otherwise be sent over it.
        const { follows } = saveIn(edit);
        for (const { edit: earlier } of this.refused.all()) {
          if (saveIn(earlier).token === follows) this.refused.remove(earlier.id);
        }
        if (reply.refusal) this.refused.put(edit.id, { edit, reply });
        answered?.(edit, reply);
      },
      changed,
    });
  }

  /** Returns the save's token. */
  add(question, save) {
    const token = newToken();
    const fields = { grader: this.grader, save: JSON.stringify({ ...save, token }) };
    this.outbox.add({ question, fields });
    return token;
  }
}

export const saveIn = (edit) => JSON.parse(edit.fields.save);

// crypto.randomUUID is missing on a plain-HTTP address, which is how a tablet may reach a laptop.
const newToken = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
