// The dialog that shows versions of an answer, and anything else that the grader must see.

import { element } from "./words.js";

const dialog = document.getElementById("news");
let turn = Promise.resolve();

/** Resolves to the label of the button chosen, or "" if the dialog is dismissed. */
export function tell(title, words, { versions = [], skills = [], choices = ["Close"] } = {}) {
  const show = (resolve) => {
    dialog.querySelector("h2").textContent = title;
    dialog.querySelector("p").textContent = words;
    dialog.querySelector("ol").replaceChildren(...versions.map((each) => drawn(each, skills)));
    const buttons = choices.map((value) =>
      Object.assign(element("button", "button", value), { value }),
    );
    dialog.querySelector("form > .row").replaceChildren(...buttons);
    dialog.returnValue = "";
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
    dialog.showModal();
  };
  return (turn = turn.then(() => new Promise(show)));
}

function drawn({ author, at, what, current, blank, points, comment, tags }, skills) {
  const when = at && new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const verdicts = Object.entries(tags).map(([key, [shown, note]]) => {
    const name = skills.find((skill) => skill.key === key)?.name ?? "A skill no longer tested";
    const words = `${shown ? "✓" : "✕"} ${name}${note ? `: “${note}”` : ""}`;
    return element("span", `badge ${shown ? "info" : "error"}`, words);
  });
  const heading = element(
    "div",
    "row",
    element("strong", "", author),
    element("span", "muted small", [what, when].filter(Boolean).join(" · ")),
    current && element("span", "badge success", "Counts"),
  );
  const marks = [blank && "Blank", points !== null && `Points: ${points}`].filter(Boolean);
  return element(
    "li",
    current ? "current" : "",
    heading,
    element("div", "row", ...verdicts, ...marks.map((words) => element("span", "badge", words))),
    comment && element("p", "", `“${comment}”`),
  );
}
