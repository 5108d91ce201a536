// The model editor, and tables of inputs.
(() => {
  const editor = document.querySelector(".code textarea");
  if (editor) {
    const gutter = editor.previousElementSibling;
    const lines = () => editor.value.split("\n");
    const faultyLine = () => Number(document.querySelector("[data-line]")?.dataset.line);
    const follow = () => (gutter.scrollTop = editor.scrollTop);
    const number = () => {
      gutter.textContent = lines().map((_, at) => at + 1).join("\n");
      follow();
    };
    const mark = () => editor.style.setProperty("--line-at-fault", faultyLine() || -9);
    const reveal = () => {
      editor.scrollTop = (faultyLine() - 6) * parseFloat(getComputedStyle(editor).lineHeight);
    };
    editor.addEventListener("input", number);
    editor.addEventListener("scroll", follow);
    document.addEventListener("htmx:afterSwap", mark);
    document.addEventListener("click", (event) => {
      if (!event.target.matches("[data-line]")) return;
      event.preventDefault();
      const start = lines().slice(0, faultyLine() - 1).reduce((sum, line) => sum + line.length + 1, 0);
      editor.setSelectionRange(start, start);
      editor.focus();
      reveal();
    });
    number();
    mark();
    if (faultyLine()) reveal();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-removes-row]")) target.closest("tr").remove();
    if (!target.matches("[data-adds-row]")) return;
    const rows = target.closest(".rows");
    const body = rows.querySelector("tbody");
    const total = rows.querySelector("[name$=TOTAL_FORMS]");
    const row = rows.querySelector("template").innerHTML.replaceAll("__prefix__", total.value++);
    body.insertAdjacentHTML("beforeend", row);
    body.lastElementChild.querySelector("input").focus();
  });

  const counts = document.getElementById("counts");
  const countsIn = (part) => [...part.querySelectorAll("[type=number]")];
  counts?.addEventListener("input", ({ target }) => {
    const model = target.closest("details");
    model.querySelector("output").value = countsIn(model).reduce((sum, { value }) => sum + +value, 0);
  });
  // A large model has more items than the server takes fields, so only the changes are sent.
  counts?.addEventListener("formdata", ({ formData }) => {
    for (const { name, value, defaultValue } of countsIn(counts)) {
      if (value === defaultValue) formData.delete(name);
    }
  });

  let unsaved = false;
  const guarded = document.querySelector("[data-guarded]");
  guarded?.addEventListener("input", () => (unsaved = true));
  guarded?.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
})();
