// Behaviour that every page shares. Listeners sit on the document, so they outlast htmx swaps.
(() => {
  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) act(element, event);
    });
  const byId = (id) => document.getElementById(id);

  on("click", "[data-opens]", (button) => byId(button.dataset.opens).showModal());
  on("click", "[data-closes]", (button) => button.closest("dialog").close());
  on("click", "[data-prints]", () => print());
  on("change", "[data-submits]", (field) => field.form.requestSubmit());
  on("job-ended", "html:has([data-reloads])", () => location.reload());

  on("click", "[data-copies]", async (button) => {
    const field = byId(button.dataset.copies);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl+C";
    }
  });

  on("submit", "form[data-confirm]", (form, event) => {
    if (!confirm(form.dataset.confirm)) event.preventDefault();
  });
  // A double click must not create two of something. The mark lapses because a download
  // leaves the page in place.
  on("submit", "form[method=post]", (form, event) => {
    if (event.defaultPrevented) return;
    if (form.ariaBusy) return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), 4000);
  });

  on("dragenter", ".dropzone", (area) => area.classList.add("dragging"));
  for (const type of ["dragleave", "drop"]) {
    on(type, ".dropzone", (area) => area.classList.remove("dragging"));
  }
  on("change", ".dropzone", (area, { target }) => {
    const names = area.querySelector("[data-file-names]");
    if (names) names.textContent = Array.from(target.files, (file) => file.name).join(", ");
  });

  const closeMenu = () => document.querySelector(".account[open]")?.removeAttribute("open");
  on("click", "html", (_, event) => event.target.closest(".account") || closeMenu());
  on("keydown", "html", (_, event) => event.key === "Escape" && closeMenu());

  // Not scrollIntoView, which would move the keyboard's starting point past the skip link.
  const tab = document.querySelector(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 2;
  // A row of tabs can end between two of them, and then nothing else says that more follow.
  for (const tabs of document.querySelectorAll(".tabs")) {
    const fade = () => {
      tabs.classList.toggle("more-before", tabs.scrollLeft > 4);
      tabs.classList.toggle("more-after", tabs.scrollWidth - tabs.clientWidth - tabs.scrollLeft > 4);
    };
    tabs.addEventListener("scroll", fade);
    new ResizeObserver(fade).observe(tabs);
  }

  // The cookie is read each time, because signing in again in another tab replaces the token.
  const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
  on("submit", "form", (form) => {
    if (form.csrfmiddlewaretoken) form.csrfmiddlewaretoken.value = csrfToken();
  });
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = csrfToken();
    detail.formData.delete("csrfmiddlewaretoken");
  });

  const FAILURES = {
    0: "The server cannot be reached. Check your connection, then try again.",
    401: "You have been signed out.",
    403: "That was refused. Reload the page, then try again.",
    404: "That no longer exists. Reload the page to see what changed.",
  };
  let changeFailed = false;
  const showFailure = ({ detail: { xhr, requestConfig } }) => {
    const toast = byId("request-failed");
    const isChange = requestConfig.verb !== "get";
    changeFailed ||= isChange;
    const cause = FAILURES[xhr.status] ?? "Something went wrong on the server.";
    toast.querySelector("span").textContent = changeFailed ? `Not saved. ${cause}` : cause;
    toast.querySelector("a").hidden = xhr.status !== 401;
    toast.hidden = false;
  };
  for (const type of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(type, showFailure);
  }
  const hideFailure = () => {
    byId("request-failed").hidden = true;
    changeFailed = false;
  };
  on("click", "#request-failed button", hideFailure);
  // A background refresh that succeeds must not hide the news that a change was lost.
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.successful && (!changeFailed || detail.requestConfig.verb !== "get")) hideFailure();
  });
})();
