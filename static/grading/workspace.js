// The grading workspace: what each key and button does. Nothing here waits for the server.

import { Shelf } from "../shelf.js";
import { byId, drawAnswer, drawPace, drawSkills, drawWork, skillRows } from "./desk.js";
import { Hand } from "./hand.js";
import { tell } from "./news.js";
import { Saves, saveIn } from "./saves.js";

const start = { ...JSON.parse(byId("start").textContent), ...byId("workspace").dataset };
const kind = start.pile === "second" ? "second" : "first";
let { question } = start;
let drawn = null; // The card on screen.

const saves = new Saves(start, { answered, changed: () => drawPace(hand, question, saves) });
const drafts = new Shelf(localStorage, `drafts ${start.grader} ${start.home} ${kind}`);
const hand = new Hand(start, {
  unsent: () =>
    saves.outbox.edits
      .filter((edit) => edit.question === question.id)
      .flatMap((edit) => Object.keys(saveIn(edit).revisions).map(Number)),
  dealt: (reply) => {
    if (reply) learn(reply.question);
    show();
  },
});

function show() {
  const { card } = hand;
  if (card !== drawn) {
    drawn = card;
    const draft = card && !card.touched && !card.token && drafts.get(card.ids[0]);
    if (draft && draft.revision === card.revisions[card.ids[0]]) {
      Object.assign(card, { work: draft.work, touched: true });
    }
    drawAnswer(hand);
  }
  if (card) drawWork(card, question);
  drawPace(hand, question, saves);
}

function answered(edit, reply) {
  if (edit.question !== question.id || !reply.question) return;
  learn(reply.question);
  if (saveIn(edit).questionRevision < question.revision) hand.deal(); // It may be due again.
}

/** Take in the question as it now stands, and stop the grader if their digits have changed. */
function learn(latest) {
  if (latest.revision < question.revision) return;
  if (JSON.stringify(latest) === JSON.stringify(question)) return;
  const missing = (from, to) =>
    from.skills.filter(({ key }) => !to.skills.some((skill) => skill.key === key));
  const listed = (label, skills) =>
    skills.length ? `${label}: ${skills.map(({ name, level }) => `${name} (${level})`).join(", ")}. ` : "";
  const [added, removed] = [missing(latest, question), missing(question, latest)];
  question = latest;
  drawSkills(question);
  show();
  if (!added.length && !removed.length) return;
  const after = added.length
    ? "Your tags are kept. A new skill stays unjudged on the answers already saved, and they come back to the queue."
    : "Your other tags are kept.";
  tell("This question’s skills have changed", listed("Added", added) + listed("Taken off", removed) + after);
}

/** Change the card on screen, keeping a draft in case the page is closed before it is saved. */
function edit(change) {
  const { card } = hand;
  if (!card) return;
  change(card);
  card.touched = true;
  drafts.put(card.ids[0], { revision: card.revisions[card.ids[0]], work: card.work });
  drawWork(card, question);
  drawPace(hand, question, saves);
}

function go(to) {
  hand.move(to);
  show();
}

function save() {
  const { card } = hand;
  if (!card) return;
  const fault = card.fault(question);
  if (fault) {
    drawWork(card, question, fault);
    return typeIn(byId("points"));
  }
  card.token = saves.add(question.id, card.asSave(question, kind));
  card.touched = false;
  drafts.remove(card.ids[0]);
  go(hand.at + 1);
}

function saveAll(shown, blank = false) {
  edit((card) => {
    for (const skill of question.skills) card.tag(skill, shown);
    card.work.blank = blank;
    // Where points are typed, these three keys leave no doubt of them.
    if (card.points === null && !card.sharing(question) && (!card.work.typed || card.implied)) {
      Object.assign(card, { implied: true }).work.typed = String(shown ? question.maximum : 0);
    }
  });
  save();
}

function typeIn(field) {
  if (!hand.card) return;
  field.hidden = false;
  field.focus();
  field.select();
}

const toggle = (index) =>
  question.skills[index] &&
  edit((card) => card.tag(question.skills[index], !card.shown(question.skills[index])));
const annotate = (index) => skillRows()[index] && typeIn(skillRows()[index].querySelector("input"));

async function history() {
  if (!hand.card) return;
  try {
    const { versions, refusal } = await (await fetch(`${hand.url}answers/${hand.card.ids[0]}/`)).json();
    const words = refusal ?? (versions.length ? "" : "Nobody has graded this answer yet.");
    tell("History", words, { versions, skills: question.skills });
  } catch {
    tell("History", "The history cannot be fetched. Check your connection.");
  }
}

const refusedHere = () => saves.refused.all().find(({ edit }) => edit.question === question.id);

async function resolve() {
  const problem = refusedHere();
  if (!problem) return;
  const { edit, reply } = problem;
  const mine = saveIn(edit);
  const { text } = hand.cards.find((card) => card.ids[0] in mine.revisions) ?? {};
  const [leave, again] = reply.versions ? ["Keep theirs", "Use mine"] : ["Discard", "Send again"];
  const choice = await tell(reply.refusal, text ? `The answer: “${text.slice(0, 600)}”` : "", {
    versions: reply.versions ?? [{ ...mine, author: "You", what: "Not stored" }],
    skills: question.skills,
    choices: ["Later", leave, again],
  });
  if (choice !== leave && choice !== again) return;
  if (choice === again) {
    const revisions = reply.revisions ?? mine.revisions;
    const follows = reply.revisions ? null : mine.follows;
    const token = saves.add(question.id, { ...mine, revisions, follows });
    const card = hand.cards.find((each) => each.token === mine.token);
    if (card?.ids.length === Object.keys(revisions).length) card.token = token;
  }
  saves.refused.remove(edit.id);
  show();
  resolve();
}

const ACTS = {
  save,
  history,
  // Another question's are reached from the overview.
  resolve: () => (refusedHere() ? resolve() : saves.refused.all().length && location.assign(start.home)),
  all: () => saveAll(true),
  none: () => saveAll(false),
  blank: () => saveAll(false, true),
  back: () => go(hand.at - 1),
  skip: () => go(hand.at + 1),
  skipped: () => go(hand.cards.indexOf(hand.skipped[0])),
  points: () => typeIn(byId("points")),
  comment: () => typeIn(byId("comment")),
  share: () => edit(({ work }) => Object.assign(work, { byShare: !work.byShare, typed: "" })),
  zoom: () => byId("pages").classList.toggle("zoomed"),
  fold: () => byId("prompt")?.toggleAttribute("open"),
  help: () => byId("help").showModal(),
  onward: () => hand.card || byId("onward").click(),
};
const KEYS = {
  enter: "save", a: "all", n: "none", b: "blank", arrowleft: "back", backspace: "back",
  arrowright: "skip", p: "points", s: "share", c: "comment", h: "history", r: "resolve",
  z: "zoom", q: "fold", g: "onward", "?": "help",
};
const SCROLL = { ArrowDown: 160, ArrowUp: -160 };

addEventListener("keydown", (event) => {
  const { key, code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  let act;
  // The key's place, not its character: some layouts need Shift for a digit.
  const digit = code.match(/^Digit(\d)$/)?.[1] ?? key.match(/^\d$/)?.[0];
  if (target.matches("input")) {
    if (target.form) return;
    if (key === "Escape") act = () => byId("sheet").focus({ preventScroll: true });
    if (key === "Enter") act = target.id === "points" ? save : () => byId("sheet").focus({ preventScroll: true });
  } else if (digit) {
    act = () => (event.shiftKey ? annotate : toggle)((Number(digit) + 9) % 10);
  } else if (key in SCROLL && hand.card?.images.length) {
    event.preventDefault();
    return byId("pages").scrollBy(0, SCROLL[key]);
  } else if (key !== "Enter" || !target.matches("a, summary, button:not(.skill)")) {
    act = ACTS[KEYS[key.toLowerCase()]];
  }
  if (!act) return;
  event.preventDefault();
  if (!event.repeat) act(); // A key held down must not grade answers unseen.
});

byId("workspace").addEventListener("click", ({ target, detail }) => {
  const index = skillRows().indexOf(target.closest("li"));
  // After a tap, Enter must save, not press the same button again.
  if (detail && target.closest("button")) byId("sheet").focus({ preventScroll: true });
  if (target.closest(".skill")) toggle(index);
  else if (target.closest(".note")) annotate(index);
  else if (target.matches("#pages img")) ACTS.zoom();
  else ACTS[target.closest("[data-act]")?.dataset.act]?.();
});

byId("desk").addEventListener("input", ({ target }) =>
  edit((card) => {
    const skill = question.skills[skillRows().indexOf(target.closest("li"))];
    if (skill) card.tag(skill, card.shown(skill), target.value);
    else if (target.id === "comment") card.work.comment = target.value;
    else Object.assign(card, { implied: false }).work.typed = target.value;
    if (target.id === "points") card.work.byShare = false;
  }),
);

// Other drafts come back when their answer is dealt again, which a saved answer is not.
addEventListener("beforeunload", (event) => {
  if (hand.cards.some((card) => card.token && card.touched)) event.preventDefault();
});

if (matchMedia("(max-width: 36rem)").matches) ACTS.fold(); // A phone has room for the answer only.
drawSkills(question);
saves.outbox.send();
hand.deal();
