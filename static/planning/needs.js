// Enter saves a row and moves to the next at once; in an empty row it only moves.

const list = document.querySelector(".needs");
const fieldOf = (row) => row?.querySelector("input[list]");

list?.addEventListener("submit", (event) => {
  const row = event.target.closest("li");
  if (!event.target.contains(fieldOf(row))) return;
  if (!fieldOf(row).value.trim()) {
    event.preventDefault();
    event.stopPropagation();
  }
  (fieldOf(row.nextElementSibling) ?? document.getElementById("onward")).focus();
}, { capture: true });

fieldOf(list?.firstElementChild)?.focus();
