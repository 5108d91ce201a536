// The preview of an upload, which is replaced whole whenever a choice in it changes.

// Most exams mark many questions out of the same number.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-fills-maxima]")) return;
  const fields = [...target.closest("[data-maxima]").querySelectorAll(".maxima input")];
  for (const field of fields) field.value ||= fields[0].value;
});

// A concept offered for a rubric item.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-offers]")) return;
  const field = target.closest("td").querySelector("input");
  field.value = target.dataset.offers;
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

// What is entered while a new preview is on its way is not in it, and so is entered again.
const overtaken = new Map();
document.addEventListener("input", ({ target }) => {
  if (target.type !== "file" && target.closest("#preview.htmx-request")) overtaken.set(target.name, target);
});
document.addEventListener("htmx:afterSettle", () => {
  const fields = [...overtaken.values()];
  overtaken.clear();
  for (const old of fields) {
    const ticked = old.matches("[type=radio], [type=checkbox]");
    const field = [...document.getElementsByName(old.name)].find((each) => !ticked || each.value === old.value);
    const property = ticked ? "checked" : "value";
    if (!field || field[property] === old[property]) continue;
    field[property] = old[property];
    field.dispatchEvent(new Event("input", { bubbles: true }));
    const beingTyped = field === document.activeElement && field.type === "text";
    if (!beingTyped) field.dispatchEvent(new Event("change", { bubbles: true }));
  }
});
