// The cards that this page has been dealt. It keeps some ahead, and their claims alive.

import { csrfToken, signedOut } from "../outbox.js";
import { Card } from "./card.js";

const FEWEST_AHEAD = 3;
const AT_ONCE = 6;
const RENEW_MS = 30_000;
const RETRY_MS = 2000;
const IDLE_MS = 15 * 60_000; // After this, claims lapse, so that a forgotten tab holds nothing.

export class Hand {
  cards = [];
  at = 0;
  /** Whether the last deal had no more to give. */
  exhausted = false;
  /** "offline", "signed out" or "closed" while no deal can be had. */
  trouble = "";
  withOthers = 0;
  /** The next question that has answers to grade, once this one has run out. */
  onward = null;
  #undealt = 0;
  #dealing = false;
  #again = false;
  #retry;
  #activeAt = Date.now();

  /** `unsent()` gives the answers whose saves are on their way; `dealt(reply)` hears of a deal. */
  constructor({ home, question, pile, find, sitting }, { unsent, dealt }) {
    Object.assign(this, { home, pile, find, sitting, unsent, dealt, url: `${home}${question.id}/` });
    setInterval(() => Date.now() - this.#activeAt < IDLE_MS && this.deal(), RENEW_MS);
    addEventListener("pagehide", () => this.#release());
  }

  get card() {
    return this.cards[this.at];
  }

  get unsaved() {
    return this.cards.filter((card) => !card.token);
  }

  /** Cards that were passed over, or changed and then left without saving. */
  get skipped() {
    return this.cards.filter((card) => card.touched || (!card.token && this.pile !== "graded"));
  }

  /** Answers in the pile that this page has not saved, whoever holds them. */
  get left() {
    return this.#undealt + answersIn(this.unsaved).length;
  }

  get saved() {
    return new Set(answersIn(this.cards.filter((card) => card.token))).size;
  }

  move(to) {
    const wasIdle = Date.now() - this.#activeAt >= IDLE_MS;
    this.#activeAt = Date.now();
    this.at = Math.max(0, Math.min(to, this.cards.length));
    if (wasIdle || (this.#short && (!this.exhausted || !this.card))) this.deal();
  }

  get #short() {
    return this.cards.length - this.at <= FEWEST_AHEAD;
  }

  async deal() {
    this.#again = this.#dealing;
    if (this.#dealing) return;
    this.#dealing = true;
    clearTimeout(this.#retry);
    const reviewing = this.pile === "graded";
    const count = this.#short ? AT_ONCE : 0;
    const holding = new Set([...answersIn(reviewing ? this.cards : this.unsaved), ...this.unsent()]);
    const reply = await this.#ask({ count, holding: [...holding].join() });
    this.#dealing = false;
    if (reply) {
      const lost = new Set(reply.lost);
      const stays = (card, index) =>
        index <= this.at || card.token || card.touched || !card.ids.every((id) => lost.has(id));
      this.cards = this.cards.filter(stays);
      const cards = reply.cards.map((card) => new Card(card, reply.question, this.url));
      this.cards.push(...cards);
      if (count) this.exhausted = cards.length < count;
      this.withOthers = reply.withOthers;
      this.onward = reply.onward;
      this.#undealt = reply.undealt;
    }
    this.dealt(reply);
    if (this.trouble && this.trouble !== "closed") this.#retry = setTimeout(() => this.deal(), RETRY_MS);
    else if (reply && (this.#again || (this.#short && !this.exhausted))) this.deal();
  }

  async #ask(fields) {
    try {
      const response = await fetch(`${this.url}deal/`, {
        method: "POST",
        body: new URLSearchParams({ ...fields, pile: this.pile, find: this.find, sitting: this.sitting }),
        headers: { "X-CSRFToken": csrfToken() },
        redirect: "manual",
        signal: AbortSignal.timeout(RENEW_MS),
      });
      this.trouble = response.ok ? ""
        : response.status === 404 ? "closed"
        : signedOut(response) ? "signed out"
        : "offline";
      return response.ok ? await response.json() : null;
    } catch {
      this.trouble = "offline";
      return null;
    }
  }

  #release() {
    if (this.unsent().length) return; // Those answers are graded, though the server cannot know.
    const body = new URLSearchParams({ csrfmiddlewaretoken: csrfToken() });
    navigator.sendBeacon(`${this.home}sittings/${this.sitting}/end/`, body);
  }
}

const answersIn = (cards) => cards.flatMap((card) => card.ids);
