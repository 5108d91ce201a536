// A cell leads to its student's page with that skill open. Links in all 4,000 cells would slow the
// page and bury the Tab key; by keyboard, the arrow keys move from cell to cell.
(() => {
  const live = document.getElementById("live");
  const placeOf = ({ target }) => {
    const cell = target.closest(".class-grid tbody td:has(i)");
    if (!cell) return {};
    const skill = live.querySelector("tr.skills").cells[cell.cellIndex];
    return { cell, skill, student: cell.parentElement.querySelector("a") };
  };

  const open = (event) => {
    const { cell, skill, student } = placeOf(event);
    if (cell) location.assign(student.href + skill.dataset.address);
  };
  const point = (event) => {
    const { cell, skill, student } = placeOf(event);
    live.querySelector(".pointed")?.classList.remove("pointed");
    if (!cell) return;
    skill.classList.add("pointed");
    cell.title = `${student.text}\n${skill.title}\n${cell.firstChild.ariaLabel}`;
    cell.dataset.place = `tr:has(#${student.id}) > :nth-child(${cell.cellIndex + 1})`;
  };

  // The cells of a row that hold something to open: the name or a heading, and the zones.
  const stops = (row) => [...row.cells].filter((cell) => cell.querySelector("a, i"));
  const next = (from, key) => {
    const rows = [...live.querySelectorAll("tr.skills, .class-grid tbody tr")];
    const [row, along] = [rows.indexOf(from.parentElement), stops(from.parentElement)];
    const inColumn = (candidates) =>
      candidates.map((each) => each.cells[from.cellIndex]).find((cell) => cell?.querySelector("a, i"));
    return {
      ArrowLeft: () => along[along.indexOf(from) - 1],
      ArrowRight: () => along[along.indexOf(from) + 1],
      ArrowUp: () => inColumn(rows.slice(0, row).reverse()),
      ArrowDown: () => inColumn(rows.slice(row + 1)),
      Home: () => along[0],
      End: () => along.at(-1),
    }[key]?.();
  };

  live.addEventListener("click", open);
  live.addEventListener("mouseover", point);
  live.addEventListener("focusin", point);
  live.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") open(event);
    const from = event.target.closest(".class-grid :is(th, td)");
    const cell = from && next(from, event.key);
    if (!cell) return;
    event.preventDefault();
    const link = cell.querySelector("a");
    if (!link) cell.tabIndex = -1;
    (link ?? cell).focus();
  });
})();
