// Matching papers to students by keyboard, and the preview of what is covered on page 1.

import { csrfToken } from "../outbox.js";

const byId = (id) => document.getElementById(id);
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const SHOWN = 6;

const students = JSON.parse(byId("roster").textContent).map(({ id, code, name }) => {
  const label = name ? `${name} (${code})` : code;
  return { id: String(id), code: plain(code), label, words: plain(label) };
});
const labels = new Map(students.map(({ id, label }) => [id, label]));
const papers = [...document.querySelectorAll(".paper")];
const list = byId("candidates");
const inputOf = (paper) => paper.querySelector("input");
let candidates = [];
let active = -1;
// Saves go one after another, so that a student freed from one paper can go to the next.
let saving = Promise.resolve();
let refusals = 0;

function show(paper) {
  inputOf(paper).value = labels.get(paper.dataset.student) ?? "";
}

function tally() {
  const matched = papers.filter((paper) => paper.dataset.student).length;
  const rest = matched < papers.length ? " The rest will not be graded." : "";
  byId("tally").textContent = `${matched} of ${papers.length} papers matched.${rest}`;
}

function offer(input) {
  const typed = plain(input.value).trim();
  const words = typed.split(/[\s,]+/).filter(Boolean);
  const taken = new Set(papers.map((paper) => paper.dataset.student));
  const rank = ({ id, code }) => (code === typed ? 0 : taken.has(id) ? 2 : 1);
  candidates = students
    .filter((student) => words.length && words.every((word) => student.words.includes(word)))
    .sort((a, b) => rank(a) - rank(b));
  // Where the words fit several students, Enter waits until one has been chosen.
  const certain = candidates.length === 1 || candidates[0]?.code === typed;
  candidates = candidates.slice(0, SHOWN);
  list.replaceChildren(
    ...candidates.map(({ id, label }, at) => {
      const textContent = taken.has(id) ? `${label}, has a paper` : label;
      const item = document.createElement("li");
      return Object.assign(item, { id: `candidate-${at}`, role: "option", textContent });
    }),
  );
  input.parentElement.append(list);
  list.hidden = !candidates.length;
  input.ariaExpanded = !list.hidden;
  choose(input, certain ? 0 : -1);
}

function choose(input, position) {
  active = position;
  for (const [at, item] of [...list.children].entries()) item.ariaSelected = at === active;
  input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
}

function save(paper, student) {
  const before = paper.dataset.student;
  const error = paper.querySelector(".errorlist");
  paper.dataset.student = student;
  error.textContent = "";
  show(paper);
  tally();
  saving = saving.then(async () => {
    const body = new URLSearchParams({ student });
    const headers = { "X-CSRFToken": csrfToken() };
    const { refusal } = await fetch(paper.dataset.url, { method: "POST", body, headers })
      .then((response) => response.json())
      .catch(() => ({ refusal: "Not saved. Check your connection and sign-in, then try again." }));
    if (!refusal) return;
    refusals += 1;
    paper.dataset.student = before;
    error.textContent = refusal;
    show(paper);
    tally();
    inputOf(paper).focus();
  });
}

function goOn(paper) {
  const next = papers.slice(papers.indexOf(paper) + 1).find((other) => !other.dataset.student);
  (next ? inputOf(next) : byId("apply")).focus();
}

function confirm(paper) {
  const typed = inputOf(paper).value.trim();
  if (candidates[active]) save(paper, candidates[active].id);
  else if (!typed && paper.dataset.student) save(paper, "");
  else if (typed && typed !== labels.get(paper.dataset.student)) {
    const cause = candidates.length ? "Several students fit: choose one." : "No student fits.";
    paper.querySelector(".errorlist").textContent = cause;
    return;
  }
  goOn(paper);
}

const area = byId("papers");
area.addEventListener("input", ({ target }) => offer(target));
area.addEventListener("focusin", ({ target }) => target.select?.());
area.addEventListener("focusout", ({ target }) => {
  list.hidden = true;
  target.ariaExpanded = false;
  candidates = [];
  show(target.closest(".paper"));
});
area.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (event.isComposing || !(step || key === "Enter")) return;
  event.preventDefault();
  if (!step) confirm(target.closest(".paper"));
  else choose(target, Math.min(Math.max(active + step, 0), candidates.length - 1));
});
list.addEventListener("mousedown", (event) => {
  event.preventDefault(); // The field keeps the focus, and so the list stays.
  active = [...list.children].indexOf(event.target);
  if (active >= 0) confirm(list.closest(".paper"));
});
byId("apply")?.addEventListener("click", async (event) => {
  event.preventDefault();
  const seen = refusals;
  await saving;
  // A match that was refused meanwhile is left in view, or its paper would go ungraded unnoticed.
  if (refusals === seen) byId("layout").requestSubmit(event.target);
});

const showCover = () => byId("covered")?.style.setProperty("height", `${byId("cover").value}%`);
byId("cover").addEventListener("input", showCover);

showCover();
papers.forEach(show);
tally();
