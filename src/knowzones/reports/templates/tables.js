// Sorting, searching and paging. Every row is in the document, so all of them print.
const collator = new Intl.Collator(undefined, { numeric: true });

for (const block of document.querySelectorAll(".table")) {
  const body = block.querySelector("tbody");
  const headers = [...block.querySelectorAll("th")];
  const search = block.querySelector("input");
  const more = block.querySelector(".more button");
  let rows = [...body.rows];
  let limit = Number(block.dataset.page);

  const show = () => {
    if (!search) return;
    const wanted = search.value.trim().toLowerCase();
    const matches = (cell) => !cell.className && cell.textContent.toLowerCase().includes(wanted);
    let found = 0;
    for (const row of rows) {
      row.hidden = wanted !== "" && ![...row.cells].some(matches);
      row.classList.toggle("later", !row.hidden && ++found > limit);
    }
    block.querySelector("[role=status]").textContent = found
      ? `Showing ${Math.min(limit, found).toLocaleString("en")} of ${found.toLocaleString("en")}`
      : "Nothing matches";
    more.hidden = found <= limit;
  };

  const sortBy = (header, column) => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const numeric = header.className === "n";
    const keyed = rows.map((row) => {
      const text = row.cells[column].textContent;
      return { row, key: numeric ? parseFloat(text.replaceAll(",", "")) : text };
    });
    // A missing number goes last in either direction.
    const byNumber = (a, b) => isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key);
    const byText = (a, b) => sign * collator.compare(a.key, b.key);
    rows = keyed.sort(numeric ? byNumber : byText).map(({ row }) => row);
    body.replaceChildren();
    show();
    for (const row of rows) body.append(row);
  };

  headers.forEach((header, column) => {
    const button = header.firstElementChild;
    button.disabled = Boolean(rows[0]?.cells[column].querySelector(".stack"));
    button.addEventListener("click", () => sortBy(header, column));
  });
  search?.addEventListener("input", show);
  more?.addEventListener("click", () => {
    limit *= 4;
    show();
  });
  show();
}
