// One answer, or a group of identical ones, and what the grader has done to it so far.

export class Card {
  /** The token of its last save from this page. */
  token = null;
  /** Whether it has been edited since it was dealt or last saved. */
  touched = false;
  /** Whether the typed points were filled in by “all shown”, “none” or “blank”. */
  implied = false;

  constructor(dealt, question, url) {
    Object.assign(this, dealt);
    this.ids = Object.keys(this.revisions).map(Number);
    // Decoded now, so that the scan is on screen the moment its turn comes.
    this.images = this.pages.map((page, index) => {
      const src = `${url}answers/${this.ids[0]}/pages/${page}/`;
      const image = Object.assign(new Image(), { src, alt: `Scanned page ${index + 1}` });
      image.decode().catch(() => {});
      return image;
    });
    const { tags = {}, comment = "", blank = false, byShare, points } = this.version ?? {};
    const unmarked = this.points === null;
    this.work = {
      tags: structuredClone(tags),
      comment,
      blank,
      typed: "",
      // A mark that came from the LMS or a person is replaced only when the grader asks.
      byShare: unmarked ? !question.pointsByHand : Boolean(byShare) && points === this.points,
    };
  }

  shown(skill) {
    return this.work.tags[skill.key]?.[0];
  }

  note(skill) {
    return this.work.tags[skill.key]?.[1] ?? "";
  }

  tag(skill, shown, note = this.note(skill)) {
    this.work.tags[skill.key] = [shown, note];
    this.work.blank = false;
  }

  sharing({ skills, maximum }) {
    return this.work.byShare && maximum !== null && (skills.length > 0 || this.work.blank);
  }

  share({ skills, maximum }) {
    const shown = skills.filter((skill) => this.shown(skill)).length;
    return shown && Math.round((100 * maximum * shown) / skills.length) / 100;
  }

  /** Null if none are typed, and NaN if they are not a number. */
  get typedPoints() {
    const typed = this.work.typed.trim().replace(",", ".");
    return typed ? (/^\d*\.?\d*$/.test(typed) ? Number(typed) : NaN) : null;
  }

  /** Why it cannot be saved yet, if it cannot. */
  fault(question) {
    const { maximum } = question;
    if (maximum === null || this.sharing(question)) return "";
    const points = this.typedPoints;
    if (points === null) return this.points === null ? "Type the points, then press Enter." : "";
    return points <= maximum ? "" : `The points must be a number from 0 to ${maximum}.`;
  }

  asSave(question, kind) {
    const { blank, comment } = this.work;
    const byShare = this.sharing(question);
    for (const skill of blank ? [] : question.skills) this.tag(skill, Boolean(this.shown(skill)));
    const tags = blank ? [] : question.skills.map(({ key }) => [key, this.work.tags[key]]);
    return {
      questionRevision: question.revision,
      revisions: this.revisions,
      follows: this.token,
      tags: Object.fromEntries(tags),
      points: byShare || question.maximum === null ? null : this.typedPoints,
      kind,
      blank,
      byShare,
      comment,
    };
  }
}
