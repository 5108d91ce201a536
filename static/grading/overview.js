// The Grading tab delivers saves that a closed workspace left behind.

import { Saves } from "./saves.js";
import { counted, element } from "./words.js";

const notice = document.getElementById("unsent");
const saves = new Saves(notice.dataset, { changed: show });
const hadUnsent = saves.outbox.edits.length > 0;

function show() {
  const unsent = saves.outbox.edits.length;
  if (hadUnsent && !unsent) return location.reload(); // The figures have changed.
  const refused = saves.refused.all();
  notice.hidden = !unsent && !refused.length;
  notice.replaceChildren(unsent ? `Sending ${counted(unsent, "save")} from this browser… ` : "");
  if (!refused.length) return;
  const { edit, reply } = refused[0];
  const review = element("a", "", "Review");
  review.href = `${notice.dataset.home}${edit.question}/`;
  const dismiss = element("button", "button small", "Discard it");
  dismiss.addEventListener("click", () => {
    saves.refused.remove(edit.id);
    show();
  });
  const next = reply.failure === "NotYours" ? dismiss : review;
  notice.append(`${counted(refused.length, "save")} could not be applied. ${reply.refusal} `, next);
}

saves.outbox.send();
