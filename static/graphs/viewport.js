// Pans and zooms the drawing in #canvas, by mouse, touch and keyboard.

const LARGEST = 3;
const LEGIBLE = 0.62; // The scale below which a label cannot be read.
const OVERVIEW = 0.45; // A drawing that is wider still opens whole: no part of it is the start.
const STEP = 1.3;
const NUDGE = 60;
const DRAG = 5; // Pixels that a press may travel and still be a click.

let canvas, svg, size;
let view = { x: 0, y: 0, scale: 1 }; // The point of the drawing at the centre, and pixels per unit.
let chosenFor = ""; // The address and drawing whose view the user has set.
const pointers = new Map();
let travelled = 0;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const fitting = () => Math.min(1.15, (canvas.clientWidth - 24) / size.x, (canvas.clientHeight - 24) / size.y);
const identity = () => `${canvas.parentElement.dataset.view} ${size.x} ${size.y}`;

function show({ x = view.x, y = view.y, scale = view.scale }) {
  view = { x: clamp(x, 0, size.x), y: clamp(y, 0, size.y), scale };
  const [width, height] = [canvas.clientWidth / scale, canvas.clientHeight / scale];
  svg.setAttribute("viewBox", `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`);
}

function pan(across, down) {
  chosenFor = identity();
  show({ x: view.x - across / view.scale, y: view.y - down / view.scale });
}

/** The point under `clientX` and `clientY`, or else the centre, stays where it is. */
function zoom(factor, { clientX, clientY } = centreOf(canvas)) {
  const scale = clamp(view.scale * factor, fitting() / STEP, LARGEST);
  const centre = centreOf(canvas);
  const shift = 1 / view.scale - 1 / scale;
  chosenFor = identity();
  show({ x: view.x + (clientX - centre.clientX) * shift, y: view.y + (clientY - centre.clientY) * shift, scale });
}

function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { clientX: left + width / 2, clientY: top + height / 2 };
}

function bringToCentre(element) {
  const [there, here] = [centreOf(element), centreOf(canvas)];
  show({ x: view.x + (there.clientX - here.clientX) / view.scale, y: view.y + (there.clientY - here.clientY) / view.scale });
}

const fit = () => show({ x: size.x / 2, y: size.y / 2, scale: fitting() });

const ACTIONS = {
  "+": () => zoom(STEP),
  "=": () => zoom(STEP),
  "-": () => zoom(1 / STEP),
  0: fit,
  ArrowLeft: () => pan(NUDGE, 0),
  ArrowRight: () => pan(-NUDGE, 0),
  ArrowUp: () => pan(0, NUDGE),
  ArrowDown: () => pan(0, -NUDGE),
};

function moved(event) {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  pointers.set(event.pointerId, event);
  const [across, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
  travelled += Math.hypot(across, down);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (!other) return pan(across, down);
  const gap = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
  zoom(gap(event) / gap(before), other);
}

function listen() {
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    pointers.set(event.pointerId, event);
    travelled = 0;
  });
  canvas.addEventListener("dragstart", (event) => event.preventDefault());
  canvas.addEventListener("click", (event) => {
    if (travelled <= DRAG || !event.detail) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
  // The bare wheel is left to scroll the page. A touchpad's pinch arrives with Ctrl held.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 120), event);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    if (!ACTIONS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    ACTIONS[event.key]();
  });
  svg.addEventListener("focus", ({ target }) => target.matches("a:focus-visible") && bringToCentre(target), true);
  canvas.nextElementSibling.addEventListener("click", ({ target }) => ACTIONS[target.dataset.zoom]?.());
}

/** All of the drawing if it can then be read. Else, legibly, the chosen concept or the top. */
function start() {
  const across = Math.min(1, canvas.clientWidth / size.x);
  canvas.style.setProperty("--wanted", `${size.y * across + 24}px`);
  if (chosenFor === identity()) return show({});
  fit();
  const chosen = svg.querySelector("[aria-current]");
  if (view.scale >= LEGIBLE || (across < OVERVIEW && !chosen)) return;
  const scale = clamp(across, LEGIBLE, 0.9);
  show({ scale, y: Math.min(size.y, canvas.clientHeight / scale) / 2 });
  if (chosen) bringToCentre(chosen);
}

function adopt() {
  const found = document.getElementById("canvas");
  if (found === canvas || !(canvas = found)) return;
  svg = canvas.firstElementChild;
  size = { x: +svg.getAttribute("width"), y: +svg.getAttribute("height") };
  listen();
  start();
}

addEventListener("pointermove", moved);
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
addEventListener("resize", () => canvas && start());
document.addEventListener("htmx:afterSwap", adopt);
adopt();
