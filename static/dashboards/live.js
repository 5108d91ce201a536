// The address says what a dashboard shows. The page asks for its own address twice a second and
// whenever a link or the form changes it; the server answers 204 unless the answer would differ.
(() => {
  const byId = (id) => document.getElementById(id);
  const live = byId("live");
  const current = () => live.querySelector(".drawing [aria-current]");

  const show = (query) => {
    history.replaceState(null, "", location.pathname + query.replace(/^\?$/, ""));
    htmx.trigger(live, "look");
  };

  live.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='?']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    show(link.getAttribute("href"));
  });
  live.addEventListener("submit", (event) => event.preventDefault());
  live.addEventListener("input", ({ target: field }) => {
    if (!field.form) return;
    const query = new URLSearchParams(location.search);
    const value = field.type === "checkbox" && !field.checked ? "" : field.value;
    if (value) query.set(field.name, value);
    else query.delete(field.name);
    if (field.type !== "checkbox") for (const page of ["page", "skill_page"]) query.delete(page);
    show(`?${query}`);
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && byId("story") && show("?"));
  document.addEventListener("visibilitychange", () => htmx.trigger(live, "look"));

  live.addEventListener("htmx:configRequest", (event) => {
    if (event.target !== live) return;
    if (document.hidden) event.preventDefault();
    event.detail.headers["X-Stamp"] = byId("shown").dataset.stamp;
  });

  // A selector that finds an element's successor once the page has been replaced.
  const locate = (element) => {
    if (element.id) return `#${element.id}`;
    if (element.dataset.place) return element.dataset.place;
    const href = element.getAttribute("href");
    return href && `#${element.closest("[id]").id} [href="${CSS.escape(href)}"]:not([tabindex])`;
  };
  const news = () => [byId("freshness")?.textContent, byId("story")?.dataset.announce];
  const pageNumber = () => new URLSearchParams(location.search).get("page");

  let before;
  let page = pageNumber();
  live.addEventListener("htmx:beforeSwap", () => {
    const focused = document.activeElement;
    before = {
      focus: live.contains(focused) && locate(focused),
      scrolls: Array.from(live.querySelectorAll("[data-keeps-scroll]"), (frame) => [
        frame.id,
        frame.scrollLeft,
        frame.scrollTop,
      ]),
      window: [scrollX, scrollY],
      news: news(),
    };
  });
  live.addEventListener("htmx:afterSwap", () => {
    for (const [id, left, top] of before.scrolls) byId(id)?.scrollTo(left, top);
    scrollTo(...before.window);
    if (before.focus) {
      const successor = live.querySelector(before.focus) ?? byId("story") ?? byId("main");
      if (successor.matches("td")) successor.tabIndex = -1;
      successor.focus({ preventScroll: true });
    }
    const [freshness, story] = news();
    if (story !== before.news[1]) {
      byId("story")?.scrollTo(0, 0);
      reveal();
    }
    if (page !== pageNumber()) byId("grid")?.scrollTo({ top: 0 });
    page = pageNumber();
    const said = story !== before.news[1] ? story : freshness !== before.news[0] && freshness;
    if (said) byId("announcer").textContent = said;
  });

  // Bring the open skill into the map's frame, without moving the page.
  const reveal = () => {
    if (!current()) return;
    const [skill, frame] = [current(), byId("map")].map((each) => each.getBoundingClientRect());
    const away = (start, end) =>
      skill[start] < frame[start] || skill[end] > frame[end]
        ? (skill[start] + skill[end] - frame[start] - frame[end]) / 2
        : 0;
    byId("map").scrollBy(away("left", "right"), away("top", "bottom"));
  };
  current()?.scrollIntoView({ block: "nearest", inline: "center" });
})();
