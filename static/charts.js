// Draws each <figure class="chart"> from the JSON inside it, in pages and in reports alike.
(() => {
  const config = { responsive: true, displayModeBar: false, showTips: false };
  const plots = () => document.querySelectorAll(".chart-plot");

  function draw() {
    for (const plot of plots()) {
      if (plot.data) continue;
      const figure = JSON.parse(plot.parentElement.querySelector("template").content.textContent);
      Plotly.newPlot(plot, figure.data, figure.layout, config);
    }
  }

  draw();
  document.addEventListener("htmx:afterSettle", draw);
  // Plotly listens to the window for as long as a chart is not purged.
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target.matches?.(".chart-plot")) Plotly.purge(target);
  });
  // Paper has another width than the window, and Plotly's own resize comes too late for it.
  matchMedia("print").addEventListener("change", () => {
    for (const plot of plots()) Plotly.relayout(plot, { autosize: true });
  });
})();
