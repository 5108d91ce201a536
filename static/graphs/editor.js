// The line that is typed into, and what keeps the keyboard's place when the editor is redrawn.

const byId = (id) => document.getElementById(id);
const form = byId("typing");
const box = byId("lines");
const waiting = []; // What has been entered and not yet saved, in order.
let answered = false;

function putBack(lines) {
  box.value = [...lines, box.value].filter(Boolean).join("\n");
}

function redraw(verb, values) {
  const request = { target: "#editor", select: "#editor > *", swap: "innerHTML", values };
  return htmx.ajax(verb, location.href, { ...request, source: values ? form : "#editor" }).catch(() => {});
}

async function send() {
  while (waiting.length) {
    answered = false;
    const address = location.href;
    await redraw("POST", { text: waiting[0] });
    const cycle = answered && document.querySelector(".cycle");
    if (!answered || cycle || byId("refusal")) {
      // The form that settles a cycle holds its own line.
      return putBack(waiting.splice(0).slice(cycle ? 1 : 0));
    }
    // The answer shows the view that the line was typed in, which the user may have left.
    if (location.href !== address) await redraw("GET");
    waiting.shift();
  }
}

/** The name being typed at the end of the line, and the shortest concept that it begins. */
function completion() {
  const [, typed] = box.value.match(/^(?:[^]*(?:[\n,;:>→]|\b(?:needs?|requires?|of|is an?)\s))?\s*(.*)$/i);
  const key = typed.toLowerCase();
  if (key.length < 2 || box.selectionStart < box.value.length) return {};
  const begun = Array.from(byId("names").options, (option) => option.value)
    .filter((name) => name.toLowerCase().startsWith(key))
    .sort((a, b) => a.length - b.length);
  return begun[0]?.length > typed.length ? { typed, name: begun[0] } : {};
}

function showCompletion() {
  const { name } = completion();
  const key = Object.assign(document.createElement("kbd"), { textContent: "Tab" });
  byId("completion").replaceChildren(...(name ? [key, ` ${name}`] : []));
}

if (form) {
  form.addEventListener("htmx:afterRequest", ({ detail }) => (answered = detail.successful));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = box.value.trim();
    box.value = "";
    box.focus();
    showCompletion();
    if (text && waiting.push(text) === 1) send();
  });
  box.addEventListener("input", showCompletion);
  box.addEventListener("keydown", (event) => {
    if (event.shiftKey || event.isComposing) return;
    const { typed, name } = completion();
    if (event.key === "Enter") form.requestSubmit();
    else if (event.key === "Tab" && name) {
      const written = /[,;:@]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
      box.value = box.value.slice(0, -typed.length) + written;
      showCompletion();
    } else return;
    event.preventDefault();
  });
}

const outlineEdited = () => byId("outline") && byId("outline").value !== byId("outline").defaultValue;
addEventListener("beforeunload", (event) => (waiting.length || outlineEdited()) && event.preventDefault());
document.addEventListener("htmx:confirm", (event) => {
  const { elt, target } = event.detail;
  if (target.id !== "editor" || !outlineEdited() || elt.contains(byId("outline"))) return;
  if (!confirm("Discard your changes to the outline?")) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const field = event.target.closest("input, textarea, select");
  const steps = { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const step = (event.ctrlKey || event.metaKey) && steps[event.key?.toLowerCase()];
  // A field that holds text has an undo of its own.
  const typing = field && !field.matches("select") && (field !== box || box.value);
  if (step && !waiting.length && !typing) byId(step)?.click();
  else if (event.key === "/" && !field) byId("search")?.focus();
  else return;
  event.preventDefault();
});

document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (target.id !== "editor") return;
  const edited = detail.requestConfig.verb === "post";
  if (edited) byId("announcer").textContent = target.querySelector("[data-news]")?.textContent ?? "";
  (document.querySelector(".cycle") ?? byId("refusal"))?.scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body) byId("panel").focus({ preventScroll: true });
});
