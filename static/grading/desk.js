// Drawing the workspace: the answer, its tags and points, and how far the grader has come.

import { counted, element } from "./words.js";

export const byId = (id) => document.getElementById(id);
export const skillRows = () => [...byId("skills").children];

export function drawSkills({ skills, maximum }) {
  const rows = skills.map(({ name, level }, index) => {
    const row = byId("skill").content.firstElementChild.cloneNode(true);
    const key = row.querySelector("kbd");
    key.textContent = index < 10 ? (index + 1) % 10 : "Tab";
    row.querySelector("strong").textContent = name;
    row.querySelector("small").textContent = level;
    for (const part of row.querySelectorAll(".note, input")) part.ariaLabel = `Comment on ${name}`;
    return row;
  });
  byId("skills").replaceChildren(...rows);
  byId("no-skills").hidden = skills.length > 0;
  byId("by-share").hidden = !skills.length;
  byId("marking").hidden = maximum === null;
  byId("maximum").textContent = `of ${maximum}`;
}

export function drawAnswer({ card, at }) {
  byId("desk").hidden = !card;
  byId("end").hidden = Boolean(card);
  if (!card) return byId("end").focus();
  const several = card.ids.length > 1;
  byId("whose").textContent = (!several && card.names[0]) || `Answer ${at + 1}`;
  byId("text").textContent = card.text;
  const pages = byId("pages");
  const { scrollTop, scrollLeft } = pages; // A question is at the same place on every paper.
  pages.hidden = !card.images.length;
  // One that failed while the connection was down is asked for again.
  for (const image of card.images) if (image.complete && !image.naturalWidth) image.src += "";
  pages.replaceChildren(...card.images);
  Object.assign(pages, { scrollTop, scrollLeft });
  byId("only-mark").hidden = Boolean(card.text || card.images.length);
  byId("names").hidden = !several || !card.names.length;
  byId("names").lastElementChild.textContent = card.names.join(", ");
  for (const row of skillRows()) row.querySelector("input").hidden = true;
  byId("sheet").focus({ preventScroll: true });
  if (byId("sheet").getBoundingClientRect().top < 0) byId("sheet").scrollIntoView();
}

export function drawWork(card, question, fault = "") {
  const fill = (field, value) => field === document.activeElement || (field.value = value);
  const [tone, state] = card.touched && (card.token || card.version) ? ["warning", "Changed, not saved"]
    : card.token ? ["success", "✓ Saved by you"]
    : ["", card.version && `Tagged by ${card.version.author}`];
  byId("labels").replaceChildren(
    card.ids.length > 1 ? element("span", "badge info", `${card.ids.length} identical, tagged once`) : "",
    state ? element("span", `badge ${tone}`, state) : "",
  );
  skillRows().forEach((row, index) => {
    const skill = question.skills[index];
    const shown = card.shown(skill);
    const unjudged = card.token || card.version ? "Not judged" : "";
    row.firstElementChild.ariaPressed = Boolean(shown);
    row.querySelector(".state").textContent = card.work.blank ? "Blank"
      : shown ? "✓ Shown"
      : shown === false ? "✕ Not shown"
      : unjudged;
    const note = row.querySelector("input");
    fill(note, card.note(skill));
    if (note.value) note.hidden = false;
  });
  const shown = question.skills.filter((skill) => card.shown(skill)).length;
  byId("count").textContent = question.skills.length ? `${shown} of ${question.skills.length}` : "";
  const sharing = card.sharing(question);
  fill(byId("points"), sharing ? card.share(question) : card.work.typed || (card.points ?? ""));
  fill(byId("comment"), card.work.comment);
  byId("points").ariaInvalid = Boolean(fault);
  byId("by-share").ariaPressed = sharing;
  const stored = card.points === null ? "" : `Replaces the mark of ${card.points}.`;
  byId("points-note").textContent = fault
    || (sharing ? stored || "From the share of skills shown."
    : card.work.typed || !stored ? stored
    : "The mark that it already has is kept.");
}

export function drawPace(hand, question, { outbox, refused }) {
  const { left, saved, pile } = hand;
  const unsent = outbox.edits.length;
  const reviewing = pile === "graded";
  byId("left").textContent = reviewing
    ? `${counted(left + saved, "answer")} ${hand.find ? "found" : "graded"}`
    : `${saved.toLocaleString("en")} graded now · ${left.toLocaleString("en")} left`;
  Object.assign(byId("progress"), { max: left + saved || 1, value: saved, hidden: reviewing });

  const problems = refused.all().length;
  const changed = hand.cards.filter((card) => card.touched && (card.token || card !== hand.card)).length;
  const [tone, words] = unsent ? [outbox.trouble && "warning", `${counted(unsent, "save")} to send`]
    : changed ? ["warning", `${counted(changed, "answer")} changed, not saved`]
    : ["success", saved && !problems ? "✓ All saved" : ""];
  Object.assign(byId("saving"), { className: words && `badge ${tone}`, textContent: words });
  byId("problems").hidden = !problems;
  byId("problems").firstElementChild.textContent = `${counted(problems, "save")} could not be applied.`;

  const trouble = outbox.trouble
    ? `You are ${outbox.trouble}. Your tags are kept in this browser and will be sent, even after a reload.`
    : hand.trouble === "signed out" ? "You are signed out."
    : hand.trouble === "closed" ? "This question has been deleted, or given to other graders."
    : question.voided ? "This question is voided, so its tags do not count."
    : "";
  byId("trouble").hidden = !trouble;
  byId("trouble").firstElementChild.textContent = trouble;
  byId("trouble").lastElementChild.hidden = ![outbox.trouble, hand.trouble].includes("signed out");
  if (!hand.card) drawEnd(hand, reviewing);
}

function drawEnd(hand, reviewing) {
  const skipped = hand.skipped.length;
  const changed = hand.skipped.filter((card) => card.touched).length;
  const [title, words] = hand.trouble ? ["No more answers can be fetched", "This page keeps trying."]
    : !hand.exhausted ? ["Loading…", ""]
    : changed ? [`You changed ${changed} without saving`, "Go back and press Enter, or the changes will not count."]
    : reviewing ? [hand.cards.length ? "That was the last one" : hand.find ? "Nobody by that name" : "Nothing has been graded yet", ""]
    : skipped ? [`You skipped ${skipped}`, "They go back to the queue when you leave."]
    : hand.withOthers ? ["Nothing left for you", `Other graders hold the last ${counted(hand.withOthers, "answer")}.`]
    : ["Nothing left to grade", hand.saved ? `You graded ${counted(hand.saved, "answer")}.` : ""];
  const end = byId("end");
  end.querySelector("h2").textContent = title;
  end.querySelector("p").textContent = words;
  end.querySelector(".actions").hidden = !hand.exhausted && !hand.trouble;
  end.querySelector("[data-act=back]").hidden = !hand.cards.length;
  end.querySelector("[data-act=skipped]").hidden = !skipped;
  const { home, onward } = hand;
  byId("onward").href = onward ? `${home}${onward.id}/` : home;
  byId("onward").firstElementChild.textContent = onward ? `On to ${onward.name}` : "All questions";
}
