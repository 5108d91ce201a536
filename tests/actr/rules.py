"""A small model for each of ACT-R's rules, with the result that the rule implies."""

from math import exp, log
from typing import NamedTuple

from scipy.integrate import quad
from scipy.stats import logistic


class Rule(NamedTuple):
    body: str
    shares: str | dict  # The one outcome, or the share of each.
    time: float | None = None
    sgp: str = ""
    goal: str = ""
    version: int = 7

    @property
    def text(self):
        return f"""(clear-all)
(define-model rule (sgp :v nil {self.sgp})
  (chunk-type task state answer x y) (chunk-type fact key val extra)
  (define-chunks (start) (wait) (next) (last) (done) (yes) (no) (failed) (red) (pink) (blue))
  (define-chunks (g isa task state start {self.goal}))
  {self.body}
  (goal-focus g))"""


def p(name, state, conditions, to, actions=""):
    return f"(p {name} =goal> state {state} {conditions} ==> =goal> state {to} {actions})\n"


def say(answer, conditions="", state="start", name=""):
    return p(name or f"say-{answer.strip('=')}", state, conditions, "done", f"answer {answer}")


def ask(request="key 1", conditions="", state="start"):
    return (
        p("ask", state, conditions, "wait", f"+retrieval> {request}")
        + say("=v", "=retrieval> val =v", "wait")
        + say("failed", "?retrieval> buffer failure", "wait")
    )


def wins(mean, rivals, s, threshold=-50):
    def density(x):
        others = [logistic.cdf(x, rival, s) for rival in rivals]
        return logistic.pdf(x, mean, s) * exp(sum(map(log, others)))

    return quad(density, threshold, 50, points=[mean])[0]


def recall_time(activation, before=0.1):
    return before + round(exp(-activation), 3)


YES_NO = say("yes") + say("no")
ONE = "(add-dm (f key 1 val yes))"
TWO = "(add-dm (f2 key 1 val no) (f1 key 1 val yes) (f3 key 1 val red))"
COLOURS = "(add-dm (f key pink val yes))"
FAN = "(add-dm (f key 1 val yes extra red) (other key 2 extra red))"
SPREAD = ":esc t :mas 2 :ga 1 :rt -9"
BEATS = wins(1, [0], 0.5)
IMAGINE = p("imagine", "start", "", "next", "+imaginal> key 1 val yes")
IMAGINE_AND_STORE = IMAGINE + p("store", "next", "=imaginal> key 1", "last")
TIED = "(add-dm (d key 1 val no))" + IMAGINE_AND_STORE + ask(state="last")
RECALL = p("recall", "start", "", "next", "+retrieval> key 1")
RECALL_TWICE = RECALL + p("drop", "next", "=retrieval> key 1", "last")
THREE_RECALLS = TWO + RECALL + p("again", "next", "=retrieval>", "last", "+retrieval> val no")
TYPED = "(add-dm (f1 isa task x 1 answer no) (f2 isa fact key 2 val yes))"
ANY_FACT = p("ask", "start", "", "wait", "+retrieval> isa fact - key 1")
ANY_FACT += say("yes", "=retrieval> val yes", "wait") + say("no", "=retrieval> x 1", "wait")

RULES = {
    # Matching
    "a variable needs a filled slot": Rule(say("yes", "x =x"), "nil", 0),
    "a negation passes an absent slot": Rule(say("yes", "- x 5"), "yes", 0.05),
    "nil needs an absent slot": Rule(say("yes", "y nil") + say("no", "x nil"), "yes", goal="x 1"),
    "not nil needs a filled slot": Rule(
        say("yes", "- x nil") + say("no", "- y nil"), "yes", goal="x 1"
    ),
    "a repeated variable must agree": Rule(
        say("yes") + say("no", "x =v y =v"), "yes", goal="x 1 y 2"
    ),
    "a variable may be tested before it is bound": Rule(
        say("yes", "< x =v y =v"), "yes", goal="x 1 y 2"
    ),
    "inequalities hold": Rule(say("yes", "< x 3 > x 1 <= x 2 >= x 2.0"), "yes", goal="x 2"),
    "inequalities fail": Rule(
        say("yes", "< x 2") + say("no", "> x 2") + say("red", "<= y 9"), "nil", goal="x 2 y red"
    ),
    "case does not matter": Rule(say("yes", 'x "AbC" y RED'), "yes", goal='x "aBc" y red'),
    "a string is not a symbol": Rule(say("yes", 'x "red"'), "nil", goal="x red"),
    "isa tests nothing": Rule(
        "(p go =goal> isa fact state start ==> =goal> state done answer yes)", "yes"
    ),
    "isa asks for nothing": Rule(TYPED + ANY_FACT, "no"),
    "isa gives a chunk its defaults": Rule(
        "(chunk-type (sub (:include fact)) (val yes)) (add-dm (f isa sub key 1))" + ask(), "yes"
    ),
    "isa gives a condition its defaults": Rule(
        "(chunk-type kind (x 1) state)"
        + say("yes")
        + "(p other =goal> isa kind state start ==> =goal> state done answer no)",
        "yes",
    ),
    "isa gives a request its defaults": Rule(
        "(chunk-type kind (val red))" + TWO + ask("isa kind"), "red"
    ),
    "isa gives a modification its defaults": Rule(
        "(chunk-type kind (answer red) state)"
        "(p set =goal> state start ==> =goal> isa kind state done)",
        "red",
    ),
    "a negation leaves a default standing": Rule(
        "(chunk-type kind (val red))" + TWO + ask("isa kind - val no"), "red"
    ),
    "a variable can name the slot of a test": Rule(
        say("=v", "=s =v x =s") + say("no", "x =s =s nil"), "blue", goal="x y y blue"
    ),
    "a variable that names no slot finds it empty": Rule(
        say("yes", "x =s =s nil") + say("no", "x =s - =s nil"), "yes", goal="x 3"
    ),
    "a variable can name the slot of a request": Rule(
        TWO + ask("=s red", "x =s"), "red", goal="x val"
    ),
    "a variable can add a slot that no type has": Rule(
        p("add", "start", "x =s", "next", "=s blue") + say("=v", "x =s =s =v", "next"),
        "blue",
        goal="x pink",
    ),
    "imaginal is busy through the millisecond of its modification": Rule(
        IMAGINE
        + p("change", "next", "=imaginal>", "last", "*imaginal> key 2")
        + p("replace", "last", "?imaginal> buffer full", "done", "answer yes +imaginal> key 3"),
        "yes",
        0.2,
        sgp=":imaginal-delay 0.05",
    ),
    "t can be a chunk": Rule("(add-dm (t key 1 val yes))" + ask(), "yes"),
    "a chunk that ACT-R already has stays outside memory": Rule(
        "(add-dm (green))"
        + p("ask", "start", "", "wait", "+retrieval> key nil")
        + say("failed", "?retrieval> buffer failure", "wait"),
        "failed",
    ),
    "a failure counts as requested": Rule(
        RECALL + say("yes", "?retrieval> buffer requested", "next"), "yes"
    ),
    "an overwritten buffer is unrequested": Rule(
        p("put", "start", "", "next", "@imaginal> key 1")
        + say("yes", "?imaginal> buffer unrequested", "next"),
        "yes",
    ),
    "an empty overwrite erases, and stores nothing": Rule(
        IMAGINE
        + p("erase", "next", "=imaginal> key 1", "last", "@imaginal>")
        + ask(conditions="?imaginal> buffer empty", state="last"),
        "failed",
    ),
    "a modified retrieval is not the chunk that was retrieved": Rule(
        ONE
        + RECALL
        + p("change", "next", "=retrieval>", "last", "=retrieval> key 2")
        + say("yes", state="last")
        + say("no", "?retrieval> recently-retrieved t", "last"),
        "yes",
    ),
    "a new chunk sorts by the name of its buffer": Rule(TIED, "no"),
    "a new chunk sorts as CHUNK0 if its buffer is a variable": Rule(
        TIED + say("=imaginal", "=imaginal>", "pink"), "yes"
    ),
    "a copy sorts after its original if its buffer is a variable": Rule(
        "(add-dm (d key 1 val no) (e key 2 val yes))"
        + p("recall", "start", "", "next", "+retrieval> key 2")
        + p("change", "next", "=retrieval>", "last", "=retrieval> key 1")
        + ask(state="last")
        + say("=retrieval", "=retrieval>", "pink"),
        "no",
    ),
    "a request takes the goal as it was before *goal>": Rule(
        "(p copy =goal> state start ==> *goal> state next x red +imaginal> =goal)"
        + say("=v", "=imaginal> x =v", "next"),
        "blue",
        goal="x blue",
    ),
    "a buffer holds a copy": Rule(
        ONE
        + RECALL
        + p("change", "next", "=retrieval>", "last", "=retrieval> val no key 2")
        + ask(state="last"),
        "yes",
    ),
    "an empty buffer matches nothing": Rule(say("yes", "=imaginal> key nil"), "nil"),
    # Conflict resolution
    "the highest utility wins": Rule(YES_NO + "(spp say-yes :u 1)", "yes"),
    "utility noise is logistic": Rule(
        YES_NO + "(spp say-yes :u 1)", {"yes": BEATS, "no": 1 - BEATS}, sgp=":esc t :egs 0.5"
    ),
    "noise ends at 9.21 s": Rule(say("yes"), "yes", sgp=":esc t :egs 1 :ut -9.22"),
    "without :esc there is no noise": Rule(YES_NO + "(spp say-yes :u 1)", "yes", sgp=":egs 5"),
    "the threshold has no noise": Rule(
        say("yes"), {"yes": logistic.sf(1), "nil": logistic.cdf(1)}, sgp=":esc t :egs 1 :ut 1"
    ),
    "without :esc the threshold holds": Rule(say("yes"), "nil", 0, sgp=":ut 1"),
    "a utility at the threshold fires": Rule(say("yes"), "yes", sgp=":ut 0.3 :iu 0.3"),
    "the last production wins a tie": Rule(say("red") + YES_NO, "no"),
    ":er breaks ties evenly": Rule(
        say("red") + YES_NO, dict.fromkeys(["red", "yes", "no"], 1 / 3), sgp=":er t"
    ),
    "another module's event brings new noise": Rule(
        IMAGINE + say("yes", state="next") + "(spp imagine :u 50)",
        {"yes": 0.75, "nil": 0.25},
        sgp=":esc t :egs 1 :ut 0",
    ),
    ":dat and :at set the time": Rule(
        p("go", "start", "", "next") + say("yes", state="next") + "(spp go :at 0.3)",
        "yes",
        0.37,
        sgp=":dat 0.07",
    ),
    ":iu and :dat hold for earlier productions too": Rule(
        YES_NO + "(spp say-no :u 1) (sgp :iu 2 :dat 0.2)", "yes", 0.2
    ),
    "conditions are not tested again": Rule(
        ONE + RECALL + say("yes", "?retrieval> state busy", "next"),
        "yes",
        0.1,
        sgp=":esc t :lf 0.02",
    ),
    "strict safety waits for imaginal": Rule(
        IMAGINE + p("again", "next", "", "done", "+imaginal> key 2"), "nil", 0.5
    ),
    "a busy imaginal module ignores a request": Rule(
        IMAGINE
        + p("again", "next", "?imaginal> buffer empty", "last", "+imaginal> val no")
        + say("=v", "=imaginal> val =v", "last"),
        "yes",
        0.3,
    ),
    "!stop! ends the run": Rule(
        p("halt", "start", "", "next", "answer yes +imaginal> key 1 !stop!")
        + say("no", state="next"),
        "yes",
        0.05,
    ),
    # The order of actions
    "a retrieval sees the modified goal": Rule(
        FAN
        + "(p ask =goal> state start ==> +retrieval> key 1 =goal> state wait x red)"
        + say("=v", "=retrieval> val =v", "wait"),
        "yes",
        recall_time((2 - log(3)) / 2),
        SPREAD,
    ),
    "a retrieval sees the new goal": Rule(
        FAN
        + "(p ask =goal> state start ==> +retrieval> key 1 +goal> state wait x red)"
        + say("=v", "=retrieval> val =v", "wait"),
        "yes",
        recall_time((2 - log(3)) / 2),
        SPREAD,
    ),
    "a retrieval finds what was just cleared": Rule(
        IMAGINE + ask(conditions="=imaginal> key 1", state="next"), "yes", 0.35
    ),
    "a modification comes before the clearing": Rule(
        IMAGINE
        + p("store", "next", "=imaginal>", "last", "-imaginal> =imaginal> val red")
        + ask(state="last"),
        "red",
    ),
    "an overwrite comes after a modification": Rule(
        "(define-chunks (h answer yes)) (p swap =goal> state start ==> @goal> h =goal> answer no)",
        "yes",
    ),
    "an overwritten chunk is not stored": Rule(
        "(p swap =goal> state start ==> @goal> state next)" + ask("state start", state="next"),
        "failed",
    ),
    "*goal> comes after an overwrite": Rule(
        "(p swap =goal> state start ==> *goal> answer yes @goal> answer no)", "yes", 0.05
    ),
    "a harvested chunk does not spread": Rule(
        FAN
        + p("imagine", "start", "", "next", "+imaginal> x red")
        + ask(conditions="=imaginal>", state="next"),
        "yes",
        recall_time(0, 0.35),
        ":esc t :mas 2",
    ),
    "a tested buffer is harvested": Rule(
        IMAGINE_AND_STORE + say("yes", "?imaginal> buffer empty", "last"), "yes"
    ),
    "an empty modification keeps the chunk": Rule(
        IMAGINE
        + p("keep", "next", "=imaginal>", "last", "=imaginal>")
        + say("yes", "?imaginal> buffer full", "last"),
        "yes",
    ),
    ":do-not-harvest keeps the chunk": Rule(
        IMAGINE_AND_STORE + say("yes", "?imaginal> buffer full", "last"),
        "yes",
        sgp=":do-not-harvest imaginal",
    ),
    "the goal is not harvested": Rule(
        "(p look =goal> state start ?imaginal> buffer empty state free ==> +imaginal> key 1)"
        + say("yes", "=imaginal>"),
        "yes",
    ),
    "a cleared goal leaves no outcome": Rule(
        p("end", "start", "", "done", "answer yes -goal>"), "nil", 0.05
    ),
    "a chunk can stand for a new goal": Rule(
        "(add-dm (f key 1 answer yes))"
        + RECALL
        + "(p adopt =goal> state next =retrieval> ==> +goal> =retrieval)",
        "yes",
    ),
    "a chunk can stand for a request": Rule(
        TWO + "(define-chunks (cue val red))" + ask("cue"), "red"
    ),
    "a chunk can stand for a modification": Rule(
        "(define-chunks (h state next))(p go =goal> state start ==> =goal> h)"
        + say("=x", "x =x", "next"),
        "red",
        goal="x red",
    ),
    "a request takes a buffer's chunk as modified": Rule(
        IMAGINE
        + "(p adopt =goal> state next =imaginal> ==> =imaginal> answer no +goal> =imaginal)",
        "no",
    ),
    "a goal from goal-focus is unrequested": Rule(
        "(p go =goal> state start ?goal> buffer unrequested ==> +goal> state next)"
        + say("yes", "?goal> buffer requested state free - state busy", "next"),
        "yes",
    ),
    "set-buffer-chunk fills a buffer": Rule(
        "(define-chunks (h val red)) (set-buffer-chunk 'imaginal 'h)"
        + say("=v", "=imaginal> val =v"),
        "red",
    ),
    # Clearing and merging
    "a cleared goal goes to memory": Rule(
        "(p push =goal> state start ==> =goal> val red +goal> state next)"
        + ask("state start", state="next"),
        "red",
    ),
    "a merged chunk keeps its base level": Rule(
        ONE + "(set-base-levels (f 2))" + IMAGINE_AND_STORE + ask(state="last"),
        "yes",
        recall_time(2, 0.4),
        ":esc t :blc 1",
    ),
    "a new chunk has :blc": Rule(
        IMAGINE_AND_STORE + ask(state="last"), "yes", recall_time(1, 0.4), ":esc t :blc 1"
    ),
    "merging leaves the fan": Rule(
        ONE + IMAGINE_AND_STORE + ask(state="last"),
        "yes",
        recall_time((2 - log(2)) / 2, 0.4),
        SPREAD,
        "x yes",
    ),
    "a new chunk raises the fan": Rule(
        "(add-dm (f key 2 val yes))" + IMAGINE_AND_STORE + ask("key 2", state="last"),
        "yes",
        recall_time((2 - log(3)) / 2, 0.4),
        SPREAD,
        "x yes",
    ),
    "a modified copy inherits base level and Sji": Rule(
        ONE
        + "(set-base-levels (f 2)) (add-sji (red f 1))"
        + RECALL
        + p("change", "next", "=retrieval>", "last", "=retrieval> key 2")
        + ask("key 2", state="last"),
        "yes",
        recall_time(2.5, recall_time(2.5, 0.2)),
        SPREAD,
        "x red",
    ),
    "add-dm keeps duplicates": Rule(
        "(add-dm (f key 1 val yes) (twin key 1 val yes))" + ask(),
        "yes",
        recall_time((2 - log(3)) / 2),
        SPREAD,
        "x yes",
    ),
    "define-chunks adds nothing to memory": Rule(
        "(define-chunks (f key 1 val yes))" + ask(), "failed"
    ),
    "a reference follows a merge": Rule(
        ONE
        + RECALL
        + p("note", "next", "=retrieval>", "last", "x =retrieval")
        + say("yes", "x f", "last"),
        "yes",
    ),
    "a reference to a copy is not its original": Rule(
        ONE
        + RECALL
        + p("note", "next", "=retrieval>", "last", "x =retrieval =retrieval>")
        + say("yes", "- x f x =retrieval =retrieval>", "last"),
        "yes",
    ),
    "a reference to a new chunk finds it": Rule(
        IMAGINE
        + p("note", "next", "=imaginal>", "last", "x =imaginal")
        + ask("=x", "x =x", "last"),
        "yes",
    ),
    # Retrieval
    "without :esc a retrieval takes no time": Rule(ONE + ask(), "yes", 0.1, ":rt 5"),
    "without :esc a failure takes no time": Rule(ask(), "failed", 0.1),
    "latency follows :lf and :le": Rule(
        ONE + ask(), "yes", 0.1 + round(0.4 * exp(-1), 3), ":esc t :lf 0.4 :le 2 :blc 0.5"
    ),
    ":lf is rounded to milliseconds": Rule(
        ONE + ask(), "yes", 0.1 + round(0.001 * exp(5), 3), ":esc t :lf 0.0014 :blc -5 :rt -6"
    ),
    "a failure takes the threshold's time": Rule(
        ONE + ask(), "failed", recall_time(1), ":esc t :rt 1"
    ),
    "an activation at the threshold is retrieved": Rule(
        ONE + ask(), "yes", sgp=":esc t :rt 0.3 :blc 0.3"
    ),
    "a base level replaces :blc": Rule(
        ONE + "(sdp f :base-level 1)" + ask(), "yes", recall_time(1), ":esc t :blc 3"
    ),
    "the first name wins a tie": Rule(TWO + ask(), "yes"),
    ":er breaks ties of chunks evenly": Rule(
        TWO + ask(), dict.fromkeys(["red", "yes", "no"], 1 / 3), sgp=":er t"
    ),
    "activation noise is logistic": Rule(
        TWO + "(set-base-levels (f1 1) (f3 -20))" + ask(),
        {"yes": BEATS, "no": 1 - BEATS},
        sgp=":esc t :ans 0.5 :rt -9",
    ),
    ":ans is drawn for each request": Rule(
        ONE + RECALL_TWICE + ask(state="last"),
        {"nil": 0.5, "yes": 0.25, "failed": 0.25},
        sgp=":esc t :ans 1",
    ),
    ":pas is drawn once": Rule(
        ONE + RECALL_TWICE + ask(state="last"), {"nil": 0.5, "yes": 0.5}, sgp=":esc t :pas 1"
    ),
    "a copy inherits permanent noise": Rule(
        ONE
        + RECALL
        + p("change", "next", "=retrieval>", "last", "=retrieval> key 2")
        + ask("key 2", state="last"),
        {"nil": 0.5, "yes": 0.5},
        sgp=":esc t :pas 1",
    ),
    "a request aborts the one before": Rule(
        TWO + RECALL + ask("val red", state="next"), "red", 1.15, ":esc t"
    ),
    "productions fire during a retrieval": Rule(
        ONE + RECALL + p("count", "next", "?retrieval> state busy", "next", "answer yes"),
        "yes",
        0.2,
        ":esc t :lf 0.12",
    ),
    "a failed buffer is not empty": Rule(
        RECALL
        + say("yes", "?retrieval> state error state free - buffer full", "next")
        + say("no", "?retrieval> buffer empty", "next")
        + say("red", "?retrieval> - buffer empty", "next"),
        "yes",
    ),
    "an error outlasts the harvest of a failure": Rule(
        RECALL
        + p("see", "next", "?retrieval> buffer failure", "last")
        + say("yes", "?retrieval> state error buffer empty", "last"),
        "yes",
    ),
    "a request resets the error": Rule(
        RECALL
        + p("retry", "next", "?retrieval> error t", "last", "+retrieval> key 2")
        + say("yes", "?retrieval> - state error state busy", "last"),
        "yes",
        sgp=":esc t",
    ),
    "a request can ask for absence": Rule(
        "(add-dm (f1 key 1 val no extra 1) (f2 key 1 val yes))" + ask("key 1 extra nil"), "yes"
    ),
    "a request can compare numbers": Rule(
        "(add-dm (f1 key 1 val no) (f2 key 5 val yes))" + ask("> key 2 <= key 5"), "yes"
    ),
    ":rt-value replaces :rt": Rule(
        ONE + ask("key 1 :rt-value 1"), "failed", recall_time(1), ":esc t"
    ),
    ":recently-retrieved nil skips a chunk": Rule(
        TWO + RECALL_TWICE + ask("key 1 :recently-retrieved nil", state="last"), "no"
    ),
    ":recently-retrieved t needs a finst": Rule(
        THREE_RECALLS + ask("- val yes :recently-retrieved t", state="last"), "no"
    ),
    "reset clears the finsts": Rule(
        TWO
        + RECALL
        + p("again", "next", "=retrieval>", "last", "+retrieval> val no :recently-retrieved reset")
        + ask(":recently-retrieved nil", state="last"),
        "yes",
    ),
    "finsts are few": Rule(
        THREE_RECALLS + ask(":recently-retrieved nil", state="last"),
        "yes",
        sgp=":declarative-num-finsts 1",
    ),
    "finsts are kept": Rule(THREE_RECALLS + ask(":recently-retrieved nil", state="last"), "red"),
    "finsts expire": Rule(
        TWO + RECALL_TWICE + ask(":recently-retrieved nil", state="last"),
        "yes",
        sgp=":declarative-finst-span 0.099",
    ),
    "finsts last their whole span": Rule(
        TWO + RECALL_TWICE + ask(":recently-retrieved nil", state="last"),
        "no",
        sgp=":declarative-finst-span 0.1",
    ),
    "a finst can be queried": Rule(
        ONE + RECALL + say("yes", "?retrieval> recently-retrieved t", "next"), "yes"
    ),
    # Spreading
    "the goal spreads nothing by default": Rule(
        FAN + ask(), "yes", recall_time(0), ":esc t :mas 2", "x red"
    ),
    "imaginal spreads by default": Rule(
        FAN
        + p("imagine", "start", "", "next", "+imaginal> x red")
        + ask(conditions="?imaginal> buffer full", state="next"),
        "yes",
        recall_time(2 - log(3), 0.35),
        ":esc t :mas 2",
    ),
    "numbers and strings are no sources": Rule(
        FAN + ask(), "yes", recall_time((2 - log(3)) / 2), SPREAD, 'x red y 1 answer "a" key t'
    ),
    "an undefined name is a source": Rule(
        FAN + ask(), "yes", recall_time((2 - log(3)) / 3), SPREAD, "x red y unheard-of"
    ),
    "a repeated source counts twice": Rule(
        FAN + ask(), "yes", recall_time((2 - log(3)) * 2 / 3), SPREAD, "x red y red"
    ),
    "two links halve the fan": Rule(
        "(add-dm (f key 1 val red extra red))" + ask(),
        "red",
        recall_time((2 - log(3 / 2)) / 2),
        SPREAD,
        "x red",
    ),
    "a chunk spreads to itself": Rule(
        ONE + "(p go =goal> state start ==> =goal> state next x f)" + ask(state="next"),
        "yes",
        recall_time(1, 0.15),
        SPREAD,
    ),
    "a negative Sji becomes 0": Rule(
        FAN + ask(), "yes", recall_time(0), ":esc t :mas 0.5 :ga 1", "x red"
    ),
    ":nsji keeps a negative Sji": Rule(
        FAN + ask(),
        "yes",
        recall_time((0.5 - log(3)) / 2),
        ":esc t :mas 0.5 :ga 1 :nsji t :rt -9",
        "x red",
    ),
    "add-sji replaces the fan": Rule(
        FAN + "(add-sji (red f -1))" + ask(), "yes", recall_time(-0.5), SPREAD, "x red"
    ),
    # Partial matching
    "a mismatch costs :mp times :md": Rule(
        COLOURS + ask("key red"), "yes", recall_time(-1), ":esc t :mp 2 :md -0.5 :rt -9"
    ),
    "a match earns :mp times :ms": Rule(
        COLOURS + ask("key pink"), "yes", recall_time(1), ":esc t :mp 2 :ms 0.5"
    ),
    "similarity is symmetric": Rule(
        COLOURS + "(set-similarities (red pink -0.25))" + ask("key red"),
        "yes",
        recall_time(-0.5),
        ":esc t :mp 2 :rt -9",
    ),
    "near numbers are just different": Rule(
        ONE + ask("key 1.01"), "yes", recall_time(-2), ":esc t :mp 2 :rt -9"
    ),
    "a failed negation costs :mp times :md": Rule(
        COLOURS + ask("- key pink"), "yes", recall_time(-2), ":esc t :mp 2 :rt -9"
    ),
    "a passed negation costs nothing": Rule(
        COLOURS + "(set-similarities (red pink -0.25))" + ask("- key red - extra 1"),
        "yes",
        recall_time(0),
        ":esc t :mp 2",
    ),
    "a required slot stays required": Rule(
        COLOURS + ask("extra red"), "failed", sgp=":esc t :mp 1 :rt -3"
    ),
    "an absent slot stays absent": Rule(
        COLOURS + ask("key nil"), "failed", sgp=":esc t :mp 1 :rt -3"
    ),
    "inequalities stay strict": Rule(ONE + ask("> key 1"), "failed", sgp=":esc t :mp 1 :rt -3"),
    "without :esc matching is exact": Rule(COLOURS + ask("key red"), "failed", sgp=":mp 1"),
    ":mp-value replaces :mp": Rule(
        COLOURS + ask("key red :mp-value 0.5"), "yes", recall_time(-0.5), ":esc t :mp 2 :rt -9"
    ),
    ":mp-value nil makes matching exact": Rule(
        COLOURS + ask("key red :mp-value nil"), "failed", sgp=":esc t :mp 1 :rt -3"
    ),
    # The imaginal module
    "+imaginal> takes :imaginal-delay": Rule(
        IMAGINE + say("=v", "=imaginal> val =v", "next"), "yes", 0.4, ":imaginal-delay 0.3"
    ),
    "+imaginal> clears at once": Rule(
        IMAGINE
        + p("again", "next", "=imaginal>", "last", "+imaginal> key 2")
        + say("yes", "?imaginal> buffer empty state busy", "last"),
        "yes",
        0.5,
    ),
    "*imaginal> is slow and does not clear": Rule(
        IMAGINE
        + p("change", "next", "=imaginal>", "last", "*imaginal> val red")
        + p("peek", "last", "=imaginal> val yes", "wait", "=imaginal>")
        + say("red", "=imaginal> key 1 val red", "wait"),
        "red",
        0.55,
    ),
    "=imaginal> takes no time": Rule(
        IMAGINE
        + p("change", "next", "=imaginal>", "last", "=imaginal> val red")
        + say("=v", "=imaginal> val =v", "last"),
        "red",
        0.35,
    ),
    "a retrieval feels a chunk that arrives as it starts": Rule(
        FAN
        + p("imagine", "start", "", "next", "+imaginal> x red")
        + ask(state="next")
        + "(spp ask :at 0.2)",
        "yes",
        recall_time(2 - log(3), 0.3),
        ":esc t :mas 2",
    ),
    "a slow modification precedes a harvest of its millisecond": Rule(
        IMAGINE
        + p("change", "next", "=imaginal>", "last", "*imaginal> val red")
        + p("drop", "last", "=imaginal>", "blue")
        + "(spp drop :at 0.2)"
        + ask(state="blue"),
        "red",
    ),
    # Older versions
    "6: isa is a test": Rule(
        say("yes") + "(p other =goal> isa fact state start ==> =goal> state done answer no)",
        "yes",
        version=6,
    ),
    "6: isa is asked for": Rule(TYPED + ANY_FACT, "yes", version=6),
    "6: isa takes a subtype": Rule(
        "(chunk-type (sub (:include fact))) (add-dm (f isa sub val yes))" + ask("isa fact"),
        "yes",
        version=6,
    ),
    "6: partial matching keeps to the type": Rule(
        "(add-dm (f isa task key 1 val yes))" + ask("isa fact key 1"),
        "failed",
        sgp=":esc t :mp 1 :rt -3",
        version=6,
    ),
    "6: :ga is 1": Rule(
        FAN + ask(), "yes", recall_time((2 - log(3)) / 2), ":esc t :mas 2", "x red", 6
    ),
    "5: utility is PG - C": Rule(
        YES_NO + "(spp say-yes :p 0.9 :c 1) (spp say-no :c 4)",
        {"yes": BEATS, "no": 1 - BEATS},
        sgp=":esc t :egs 0.5",
        version=5,
    ),
    "5: G is a parameter": Rule(
        YES_NO + "(spp say-yes :p 0.9 :c 1) (spp say-no :c 4)", "no", sgp=":esc t :g 40", version=5
    ),
    "5: the threshold is 0": Rule(say("yes") + "(spp :c 20.5)", "nil", sgp=":esc t", version=5),
    "5: without :esc the utility is :value": Rule(
        YES_NO + "(spp say-yes :value 1 :p 0)", "yes", version=5
    ),
    "5: :effort is the action time": Rule(
        say("yes") + "(spp say-yes :effort 0.3)", "yes", 0.3, version=5
    ),
    "5: the goal is in memory as it changes": Rule(
        "(p push =goal> state start ==> +goal> isa task state next key 1 val red)"
        + ask("state wait", state="next"),
        "red",
        version=5,
    ),
}
