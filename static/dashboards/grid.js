// A cell leads to its student's page with that skill open. Links in all 4,000 cells would slow the
// page and bury the Tab key; by keyboard, the way there is the student's name.
(() => {
  const live = document.getElementById("live");
  const placeOf = ({ target }) => {
    const cell = target.closest(".class-grid tbody td:has(i)");
    if (!cell) return {};
    const skill = live.querySelector("tr.skills").cells[cell.cellIndex];
    return { cell, skill, student: cell.parentElement.querySelector("a") };
  };

  live.addEventListener("click", (event) => {
    const { cell, skill, student } = placeOf(event);
    if (cell) location.assign(student.href + skill.dataset.address);
  });
  live.addEventListener("mouseover", (event) => {
    const { cell, skill, student } = placeOf(event);
    live.querySelector(".pointed")?.classList.remove("pointed");
    if (!cell) return;
    skill.classList.add("pointed");
    cell.title = `${student.text}\n${skill.title}\n${cell.firstChild.ariaLabel}`;
  });
})();
