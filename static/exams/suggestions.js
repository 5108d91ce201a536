// The list of concepts under the field being typed in. One list serves every question.

const MOST = 8;

export const nameKey = (name) => name.trim().replace(/\s+/g, " ").toLowerCase();

export class Suggestions {
  /** The course's concepts. */
  names = [];
  #offered = [];
  #active = 0;
  #input = null;

  constructor(list) {
    this.list = list;
  }

  get open() {
    return !this.list.hidden;
  }

  /** What Enter takes. At first it is the text as typed, so "Heap" never turns into "Heapsort". */
  get active() {
    return this.#offered[this.#active];
  }

  /** What Tab takes: the one chosen with the arrows, or else the best existing concept. */
  get best() {
    return this.#active ? this.active : this.#offered.find((name) => this.existing(name));
  }

  existing(name) {
    const key = nameKey(name);
    return this.names.find((known) => nameKey(known) === key);
  }

  show(input, typed) {
    const key = nameKey(typed);
    this.close();
    if (!key) return;
    const words = key.split(" ");
    const matches = this.names
      .map((name) => ({ name, key: nameKey(name) }))
      .filter((match) => match.key !== key && words.every((word) => match.key.includes(word)))
      .sort((a, b) => b.key.startsWith(key) - a.key.startsWith(key) || a.key.length - b.key.length);
    this.#offered = [this.existing(typed) ?? typed, ...matches.slice(0, MOST).map((m) => m.name)];
    this.#input = input;
    this.#active = 0;
    input.parentElement.after(this.list);
    input.ariaExpanded = "true";
    this.list.hidden = false;
    this.#draw();
    this.list.scrollIntoView({ block: "nearest" });
  }

  move(step) {
    this.#active = (this.#active + step + this.#offered.length) % this.#offered.length;
    this.#draw();
  }

  close() {
    this.list.hidden = true;
    this.#input?.setAttribute("aria-expanded", "false");
    this.#input?.removeAttribute("aria-activedescendant");
  }

  #draw() {
    const best = this.best;
    const options = this.#offered.map((name, position) => {
      const option = document.createElement("li");
      const active = position === this.#active;
      Object.assign(option, { id: `suggestion-${position}`, role: "option", ariaSelected: active });
      option.dataset.name = option.textContent = name;
      if (!this.existing(name)) option.append(label("span", "badge info", "New concept"));
      if (active || name === best) option.append(label("kbd", "", active ? "Enter" : "Tab"));
      return option;
    });
    this.list.replaceChildren(...options);
    this.#input.setAttribute("aria-activedescendant", `suggestion-${this.#active}`);
  }
}

function label(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}
