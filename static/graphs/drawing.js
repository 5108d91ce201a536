// Pointing at a node, or focusing it, picks out its edges and the nodes at their other ends.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    for (const lit of document.querySelectorAll(".drawing .near")) lit.classList.remove("near");
    const node = target.closest?.(".drawing [data-node]");
    if (!node) return;
    const drawing = node.closest(".drawing");
    const number = node.dataset.node;
    for (const edge of drawing.querySelectorAll(`[data-start="${number}"], [data-end="${number}"]`)) {
      const { start, end } = edge.dataset;
      const ends = drawing.querySelectorAll(`[data-node="${start}"], [data-node="${end}"]`);
      for (const part of [edge, ...ends]) part.classList.add("near");
    }
  });
}
