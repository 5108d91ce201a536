// The mapping page. An edit shows at once and goes to the server through the outbox.

import { Outbox } from "../outbox.js";
import { Suggestions, nameKey } from "./suggestions.js";

const byId = (id) => document.getElementById(id);
const copyOf = (id) => byId(id).content.firstElementChild.cloneNode(true);

const start = JSON.parse(byId("start").textContent);
const table = byId("mapping");
const suggestions = new Suggestions(byId("suggestions"));
const outbox = new Outbox(table.dataset.url, { answered, changed: showProgress });
let savedAny = false;
let leavingFor = "";

// Questions and their rows

function buildQuestion({ id, name, text, skills, offer, settings }) {
  // A question that is mapped already is not pressed to take on new concepts.
  if (skills.length) offer.concepts = offer.concepts.filter((name) => suggestions.existing(name));
  const row = copyOf("question");
  const input = row.querySelector(".concept");
  const question = { id, row, input, skills, offer, refusals: new Map() };
  row.id = `question-${id}`;
  row.dataset.question = id;
  row.ariaLabel = row.querySelector("strong").textContent = name;
  row.querySelector(".question-text").textContent = text;
  input.ariaLabel = `Concepts of ${name}`;
  input.value = sessionStorage.getItem(draftKey(question)) ?? "";
  showSettings(question, settings);
  showSkills(question);
  return question;
}

const draftKey = (question) => `draft ${table.dataset.url}${question.id}`;
const questionOf = (element) => questions.get(+element.closest(".question").dataset.question);
const field = (question, name) => question.row.querySelector(`[name=${name}]`);
const valueProperty = (control) => (control.type === "checkbox" ? "checked" : "value");
const same = (a, b) => nameKey(a[0]) === nameKey(b[0]) && a[1] === b[1];
const skillOf = (chip) => [chip.dataset.concept, +chip.dataset.level];
const unmapped = (question) => !question.skills.length && !field(question, "voided").checked;

function showSettings(question, settings) {
  for (const [name, value] of Object.entries(settings)) {
    const control = field(question, name);
    if (control) control[valueProperty(control)] = value;
  }
}

/** What the question's wording suggests and it does not test yet. Only a click or a key adds it. */
function showOffers({ row, skills, offer }) {
  const box = row.querySelector(".offers");
  const tested = new Set(skills.map(([concept]) => nameKey(concept)));
  const offerOf = (textContent, data) => {
    const button = Object.assign(copyOf("offer"), { textContent });
    Object.assign(button.dataset, data);
    return button;
  };
  const buttons = offer.concepts
    .filter((concept) => !tested.has(nameKey(concept)))
    .map((concept) => offerOf(`+ ${concept}`, { concept }));
  const level = start.levels[offer.level];
  const relevel = level && skills.length && !skills.some((skill) => skill[1] === offer.level);
  if (relevel) buttons.push(offerOf(`Set all to ${level}`, {}));
  box.hidden = !buttons.length;
  const label = box.firstElementChild;
  label.textContent = level ? `Suggested, at ${level} for “${offer.verb}”:` : "Suggested:";
  box.replaceChildren(label, ...buttons);
}

function accept(button) {
  const question = questionOf(button);
  const level = question.offer.level ?? start.defaultLevel;
  question.input.focus();
  if (button.dataset.concept) return save(question, { add: button.dataset.concept, add_level: level });
  for (const [concept, was] of question.skills) {
    save(question, { remove: concept, remove_level: was, add: concept, add_level: level });
  }
}

function showSkills({ row, input, skills, offer }) {
  showOffers({ row, skills, offer });
  const chips = [...row.querySelectorAll(".skill")];
  const focused = chips.findIndex((chip) => chip.contains(document.activeElement));
  for (const chip of chips) chip.remove();
  for (const [position, [concept, level]] of skills.entries()) {
    const chip = copyOf("skill");
    const [name, select, button] = chip.children;
    Object.assign(chip.dataset, { concept, level });
    name.textContent = concept;
    Object.assign(select, { value: level, ariaLabel: `Level of ${concept}` });
    button.ariaLabel = `Remove ${concept}`;
    input.before(chip);
    if (position === focused) select.focus();
  }
  if (focused >= skills.length) input.focus();
}

function setDraft(question, text) {
  if (question.input.value !== text) question.input.value = text;
  if (text) sessionStorage.setItem(draftKey(question), text);
  else sessionStorage.removeItem(draftKey(question));
}

/** Show why the value of a control was not saved; with no reason, that it no longer is so. */
function refuse(question, control, reason) {
  if (reason) question.refusals.set(control, reason);
  else question.refusals.delete(control);
  control.ariaInvalid = Boolean(reason);
  const line = question.row.querySelector(".errorlist");
  line.textContent = `Not saved: ${[...question.refusals.values()].join(" ")}`;
  line.hidden = !question.refusals.size;
  showProgress();
}

function showProgress() {
  const all = [...questions.values()];
  const counted = all.filter((question) => !field(question, "voided").checked).length;
  const left = all.filter(unmapped).length;
  Object.assign(byId("mapped"), { max: counted || 1, value: counted - left });
  byId("mapped-words").textContent = `${counted - left} of ${counted} questions mapped`;

  const waiting = outbox.edits.length;
  const refused = all.filter((question) => question.refusals.size).map((q) => q.row.ariaLabel);
  const [tone, words] = outbox.trouble
    ? ["warning", `You are ${outbox.trouble}. Your changes are kept here and will be saved.`]
    : waiting ? ["", "Saving…"]
    : refused.length ? ["error", `Not saved: ${refused.join(", ")}`]
    : ["success", savedAny ? "✓ All changes saved" : ""];
  Object.assign(byId("saving"), { className: words && `badge ${tone}`, textContent: words });
  byId("sign-in").hidden = outbox.trouble !== "signed out";
  byId("next-unmapped").hidden = !left;
  if (leavingFor && !waiting) {
    if (!refused.length) location.assign(leavingFor);
    leavingFor = "";
  }
}

// Edits

/** Show an edit as if it were saved already. */
function apply(question, fields) {
  showSettings(question, fields);
  question.row.querySelector(".saved").textContent = "";
  if (!fields.add && !fields.remove) return;
  const added = fields.add ? [[fields.add, fields.add_level]] : [];
  const removed = (skill) => fields.remove && same(skill, [fields.remove, fields.remove_level]);
  const skills = [...question.skills.flatMap((s) => (removed(s) ? added : [s])), ...added];
  question.skills = skills.filter((skill, n) => skills.findIndex((s) => same(s, skill)) === n);
  if (fields.add && !suggestions.existing(fields.add)) suggestions.names.push(fields.add);
  showSkills(question);
}

function save(question, fields) {
  apply(question, fields);
  outbox.add({ question: question.id, fields });
}

function answered({ question: id, fields }, { refusal, skills, concepts }) {
  const question = questions.get(id);
  if (!question) return;
  savedAny ||= !refusal;
  if (refusal && fields.add && !question.input.value) setDraft(question, fields.add);
  refuse(question, field(question, Object.keys(fields)[0]) ?? question.input, refusal);
  if (concepts && !outbox.edits.length) suggestions.names = concepts;
  if (outbox.edits.some((edit) => edit.question === id)) return;
  question.row.querySelector(".saved").textContent = question.refusals.size ? "" : "✓ Saved";
  // Redraw only for news, such as a colleague's edit: it would close an open menu.
  const sorted = (list) => JSON.stringify([...list].sort());
  if (skills && sorted(skills) !== sorted(question.skills)) {
    question.skills = skills;
    showSkills(question);
  }
}

/** "Quicksort @3" and "Quicksort @app" are Quicksort at level 3. A level not understood is null. */
function parse(text) {
  const [, name, mark] = text.match(/^(.*?)(?:@\s*(\d*|[a-z]*))?\s*$/is);
  const levels = Object.keys(start.levels).filter(
    (level) => level === mark || start.levels[level].toLowerCase().startsWith(mark?.toLowerCase()),
  );
  const level = !mark ? start.defaultLevel : levels.length === 1 ? +levels[0] : null;
  return { name: name.trim(), level };
}

function addTyped(question, chosen) {
  const { name, level } = parse(question.input.value);
  suggestions.close();
  if (!name) return;
  if (!level) {
    return refuse(question, question.input, "After @ comes a Bloom level: 1 to 6, or its name.");
  }
  setDraft(question, "");
  save(question, { add: chosen ?? suggestions.existing(name) ?? name, add_level: level });
}

function remove(chip, more = {}) {
  const [concept, level] = skillOf(chip);
  save(questionOf(chip), { remove: concept, remove_level: level, ...more });
}

// Keys and clicks

const neighbour = (question, step) => order[order.indexOf(question) + step];

function typingKeys(question) {
  const chips = question.row.querySelectorAll(".skill select");
  const toLastChip = () => chips[chips.length - 1]?.focus();
  if (suggestions.open) {
    return {
      Enter: () => addTyped(question, suggestions.active),
      Tab: suggestions.best && (() => addTyped(question, suggestions.best)),
      ArrowDown: () => suggestions.move(1),
      ArrowUp: () => suggestions.move(-1),
      Escape: () => suggestions.close(),
    };
  }
  if (question.input.value.trim()) return { Enter: () => addTyped(question) };
  return {
    Enter: () => (neighbour(question, 1)?.input ?? byId("onward")).focus(),
    ArrowDown: () => neighbour(question, 1)?.input.focus(),
    ArrowUp: () => neighbour(question, -1)?.input.focus(),
    ArrowLeft: toLastChip,
    Backspace: toLastChip,
    "+": () => question.row.querySelector(".offers button")?.click(),
    "=": () => {
      for (const [add, add_level] of neighbour(question, -1)?.skills ?? []) {
        save(question, { add, add_level });
      }
    },
  };
}

function chipKeys(question, chip) {
  const focus = (element) => (element?.querySelector("select") ?? element)?.focus();
  return {
    ArrowLeft: () => focus(chip.previousElementSibling),
    ArrowRight: () => focus(chip.nextElementSibling),
    Enter: () => question.input.focus(),
    Backspace: () => remove(chip),
    Delete: () => remove(chip),
  };
}

table.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || event.metaKey || (event.shiftKey && key === "Tab")) return;
  // Ctrl with = or + zooms, and Alt with ← goes back. Both at once are AltGr, which types a sign.
  if (event.ctrlKey !== event.altKey) return;
  if (target.matches(".offers button")) return;
  const question = questionOf(target);
  const chip = target.closest(".skill");
  const keys = chip ? chipKeys(question, chip)
    : target === question.input ? typingKeys(question)
    : { Enter: () => field(neighbour(question, 1) ?? order[0], target.name).focus() };
  if (keys[key]) {
    event.preventDefault();
    // Holding Backspace to clear a word must stop short of the skills before it.
    if (!(event.repeat && key === "Backspace")) keys[key]();
  }
});

table.addEventListener("input", ({ target }) => {
  const question = questionOf(target);
  if (target !== question.input) return;
  setDraft(question, target.value);
  if (question.refusals.has(target)) refuse(question, target, "");
  suggestions.show(target, parse(target.value).name);
});

table.addEventListener("change", ({ target }) => {
  const question = questionOf(target);
  const chip = target.closest(".skill");
  if (chip) remove(chip, { add: chip.dataset.concept, add_level: +target.value });
  else if (target.validity.badInput) refuse(question, target, "Enter a number.");
  else if (target.name) save(question, { [target.name]: target[valueProperty(target)] });
});

// Leaving the field adds what was typed, but a look at another window leaves half a word alone.
table.addEventListener("focusout", ({ target }) => {
  if (target.matches(".concept") && document.hasFocus()) addTyped(questionOf(target));
});

table.addEventListener("mousedown", (event) => {
  const { target } = event;
  const option = target.closest("[role=option]");
  if (!option && !target.matches(".skills, .skill button, .offers button")) return;
  event.preventDefault(); // The field keeps the focus, and its text stays a draft.
  if (option) addTyped(questionOf(option), option.dataset.name);
  else questionOf(target).input.focus();
});

table.addEventListener("click", ({ target }) => {
  if (target.matches(".skill button")) remove(target.parentElement);
  else if (target.matches(".offers button")) accept(target);
});

byId("next-unmapped")?.addEventListener("click", () => order.find(unmapped).input.focus());

// A link waits for the last edits, so that the page it leads to includes them.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [href^='#'])");
  if (link && outbox.edits.length && !outbox.trouble && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    leavingFor = link.href;
  }
});

addEventListener("beforeunload", (event) => {
  if (document.activeElement.name) document.activeElement.blur(); // A number still being typed.
  const unsaved = (question) => question.refusals.size || question.input.value.trim();
  if (outbox.edits.length || order.some(unsaved)) event.preventDefault();
});

// Start

suggestions.names = start.concepts;
const order = start.questions.map(buildQuestion);
const questions = new Map(order.map((question) => [question.id, question]));
table.append(...order.map((question) => question.row));
for (const { question, fields } of outbox.edits) {
  if (questions.has(question)) apply(questions.get(question), fields);
}
outbox.send();
order.find(unmapped)?.input.focus();
