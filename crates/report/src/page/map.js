"use strict";

// Makes each map of the page explorable. Text from the data reaches the page as text nodes only.

const DIGITS = "ABCDEFGHIJKLM.OPQRSTUVWXYZabcdefghijklm~opqrstuvwxyz0123456789-_";
const MOST_ZOOM = 200;
const INK = "#1c2430";
const FAINT = "#d3d8de";

/** The numbers of a `Packed` string. */
function unpack(text) {
  const numbers = [];
  let number = 0;
  let unit = 1;
  for (const digit of text) {
    const value = DIGITS.indexOf(digit);
    number += (value % 32) * unit;
    unit *= 32;
    if (value < 32) {
      numbers.push(number);
      number = 0;
      unit = 1;
    }
  }
  return numbers;
}

function unpackLists(text) {
  const numbers = unpack(text);
  const lists = [];
  for (let at = 0; at < numbers.length; at += numbers[at] + 1) {
    lists.push(numbers.slice(at + 1, at + 1 + numbers[at]));
  }
  return lists;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, act, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", act);
  return made;
}

const counted = (number) => number.toLocaleString("en");
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** The nodes of a map, and what is known about them. */
class Nodes {
  constructor(data) {
    this.ids = data.ids;
    this.names = data.names;
    this.count = data.ids.length;
    this.degrees = unpack(data.degrees);
    this.neighbors = unpackLists(data.neighbors);
    this.notes = new Map(data.landmarks);
    this.landmarks = [...this.notes.keys()];
    this.columns = data.columns.map((column) => ({ ...column, ofNode: unpack(column.of_node) }));
    this.views = data.views.map((view) => ({
      name: view.name,
      places: Float32Array.from(unpack(view.places), (place) => place / data.side),
      similar: unpackLists(view.similar),
    }));
    // Hubs come last, and so lie on top. Equals are shuffled, so that no class hides another.
    const scramble = (node) => Math.imul(node, 0x9e3779b1) >>> 0;
    this.order = [...this.ids.keys()].sort(
      (a, b) => this.degrees[a] - this.degrees[b] || scramble(a) - scramble(b),
    );
  }

  title(node) {
    const name = this.names[node];
    return name && name !== this.ids[node] ? `${name} (${this.ids[node]})` : this.ids[node];
  }

  /** The nodes whose id or name holds `query`: exact matches, then those that start so, hubs first. */
  find(query) {
    this.keys ??= this.ids.map((id, node) => [folded(id), folded(this.names[node] ?? "")]);
    const wanted = folded(query);
    const ranks = [[], [], [], []];
    for (const node of [...this.order].reverse()) {
      const keys = this.keys[node];
      if (this.ids[node] === query) ranks[0].push(node);
      else if (keys.includes(wanted)) ranks[1].push(node);
      else if (keys.some((key) => key.startsWith(wanted))) ranks[2].push(node);
      else if (keys.some((key) => key.includes(wanted))) ranks[3].push(node);
    }
    return ranks.flat();
  }
}

/** A canvas of dots, which can be moved and magnified. */
class Picture {
  constructor(canvas, nodes) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    this.nodes = nodes;
    this.view = nodes.views[0];
    this.discs = new Map();
    const median = Math.max(1, nodes.degrees[nodes.order[nodes.count >> 1]]);
    this.sizes = nodes.degrees.map((degree) => Math.min(2.4, 0.75 + 0.25 * Math.sqrt(degree / median)));
    this.selected = this.hovered = this.hidden = null;
    this.reset();
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  reset() {
    this.moveTo([0.5, 0.5], 1);
  }

  moveTo(centre, zoom) {
    this.zoom = Math.min(MOST_ZOOM, Math.max(1, zoom));
    this.centre = centre.map((share) => Math.min(1, Math.max(0, share)));
    // Until the map is magnified, a finger on it still scrolls the page.
    this.canvas.style.touchAction = this.zoom > 1 ? "none" : "pan-y";
    this.redraw();
  }

  /** The pixels that the whole map is wide. */
  get scale() {
    return 0.94 * Math.min(this.canvas.clientWidth, this.canvas.clientHeight) * this.zoom;
  }

  get middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  place(node) {
    return [this.view.places[2 * node], this.view.places[2 * node + 1]];
  }

  /** A function from a node to its pixel. */
  projection() {
    const { scale, middle, centre } = this;
    const { places } = this.view;
    return (node) => [
      middle[0] + (places[2 * node] - centre[0]) * scale,
      middle[1] + (places[2 * node + 1] - centre[1]) * scale,
    ];
  }

  pan(shift) {
    this.moveTo(this.centre.map((share, axis) => share - shift[axis] / this.scale), this.zoom);
  }

  /** Magnifies by `factor`, and keeps what is at the pixel `fixed` there. */
  magnify(factor, fixed = this.middle) {
    const zoom = Math.min(MOST_ZOOM, Math.max(1, this.zoom * factor));
    if (zoom === 1) return this.reset();
    const moved = (1 - this.zoom / zoom) / this.scale;
    this.moveTo(this.centre.map((share, axis) => share + (fixed[axis] - this.middle[axis]) * moved), zoom);
  }

  /** The node nearest to a pixel, if one is within `reach`. */
  nodeAt([x, y], reach) {
    const project = this.projection();
    let found = null;
    let least = reach * reach;
    for (const node of this.nodes.order) {
      const [across, down] = project(node);
      const square = (across - x) ** 2 + (down - y) ** 2;
      if (square <= least && !this.hidden?.(node)) [found, least] = [node, square];
    }
    return found;
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.canvas.clientWidth > 0) this.draw();
    });
  }

  /** How much of each pixel a dot covers, out of 256. */
  disc(radius) {
    const key = Math.round(radius * 4);
    if (!this.discs.has(key)) {
      const reach = Math.ceil(key / 4 - 0.5);
      const side = 2 * reach + 1;
      const cover = Uint16Array.from({ length: side * side }, (_, at) => {
        const distance = Math.hypot((at % side) - reach, Math.floor(at / side) - reach);
        return 215 * Math.min(1, Math.max(0, key / 4 + 0.5 - distance));
      });
      this.discs.set(key, { reach, side, cover });
    }
    return this.discs.get(key);
  }

  draw() {
    const { canvas, context, nodes } = this;
    const density = Math.min(2, devicePixelRatio);
    const [width, height] = this.middle.map((half) => Math.round(2 * half * density));
    if (this.image?.width !== width || this.image.height !== height) {
      [canvas.width, canvas.height] = [width, height];
      this.image = context.createImageData(width, height);
    }
    // Writing the pixels is several times as fast as 20,000 calls of arc().
    const pixels = new Uint8Array(this.image.data.buffer).fill(255);
    const project = this.projection();
    const radius = Math.min(5, Math.max(1, (0.24 * this.scale) / Math.sqrt(nodes.count * this.zoom)));
    const stamp = (node, [red, green, blue]) => {
      const [x, y] = project(node);
      const { reach, side, cover } = this.disc(radius * this.sizes[node] * density);
      const left = Math.round(x * density) - reach;
      const top = Math.round(y * density) - reach;
      const [first, last] = [Math.max(0, -left), Math.min(side, width - left)];
      for (let row = Math.max(0, -top); row < side && top + row < height; row++) {
        for (let column = first; column < last; column++) {
          const share = cover[row * side + column];
          const at = 4 * ((top + row) * width + left + column);
          pixels[at] += ((red - pixels[at]) * share) >> 8;
          pixels[at + 1] += ((green - pixels[at + 1]) * share) >> 8;
          pixels[at + 2] += ((blue - pixels[at + 2]) * share) >> 8;
        }
      }
    };
    const faint = channels(FAINT);
    const isFaint = (node) => !this.colours[node] || this.hidden?.(node);
    for (const node of nodes.order) if (isFaint(node)) stamp(node, faint);
    for (const node of nodes.order) if (!isFaint(node)) stamp(node, this.colours[node]);
    context.putImageData(this.image, 0, 0);
    context.setTransform(density, 0, 0, density, 0, 0);
    this.drawSelection(project, radius);
    this.drawLabels(project);
  }

  drawSelection(project, radius) {
    const { context, selected } = this;
    const ring = (node, extra, width) => {
      context.beginPath();
      context.arc(...project(node), radius * this.sizes[node] + extra, 0, 2 * Math.PI);
      context.lineWidth = width;
      context.strokeStyle = INK;
      context.stroke();
    };
    if (this.hovered !== null) ring(this.hovered, 2, 1);
    if (selected === null) return;
    const neighbors = this.nodes.neighbors[selected].slice(0, 500);
    context.beginPath();
    for (const other of neighbors) {
      context.moveTo(...project(selected));
      context.lineTo(...project(other));
    }
    context.lineWidth = 1;
    context.strokeStyle = INK + (neighbors.length > 40 ? "33" : "77");
    context.stroke();
    for (const other of this.view.similar[selected]) ring(other, 2, 1.25);
    ring(selected, 5, 2.5);
  }

  /** Names the chosen nodes, then the largest in view, wherever there is room. */
  drawLabels(project) {
    const { context, nodes, selected, hovered } = this;
    const [width, height] = this.middle.map((half) => 2 * half);
    const wanted = [hovered, selected, ...(this.view.similar[selected] ?? [])].filter((it) => it !== null);
    const isInView = ([x, y]) => x >= 0 && x <= width && y >= 0 && y <= height;
    for (let at = nodes.count - 1; at >= 0 && wanted.length < 80; at--) {
      const node = nodes.order[at];
      if (!this.hidden?.(node) && isInView(project(node))) wanted.push(node);
    }
    context.textBaseline = "middle";
    context.lineJoin = "round";
    context.lineWidth = 3.5;
    context.strokeStyle = "#ffffffe6";
    context.fillStyle = INK;
    const taken = [];
    for (const node of new Set(wanted)) {
      const [x, y] = project(node);
      if (taken.length >= (width * height) / 28000 + 3) break;
      if (!isInView([x, y])) continue;
      const letters = [...(nodes.names[node] || nodes.ids[node])];
      const text = letters.length > 26 ? letters.slice(0, 25).join("") + "…" : letters.join("");
      context.font = `${node === selected || node === hovered ? "bold " : ""}12px Arial, sans-serif`;
      const length = context.measureText(text).width;
      const gap = node === selected ? 14 : 7;
      const left = x + gap + length > width ? x - gap - length : x + gap;
      const meets = (other) =>
        left < other.right + 14 && other.left - 14 < left + length && Math.abs(y - other.y) < 20;
      if (taken.some(meets)) continue;
      taken.push({ left, right: left + length, y });
      context.strokeText(text, left, y);
      context.fillText(text, left, y);
    }
  }
}

/** A map with its controls, its legend and the card of the selected node. */
class Explorer {
  constructor(root, data) {
    root.classList.add("live");
    this.part = (name) => root.querySelector(`.${name}`);
    this.nodes = new Nodes(data);
    this.picture = new Picture(root.querySelector("canvas"), this.nodes);
    const { nodes, picture, part } = this;

    const [views, columns] = [part("view"), part("colour")];
    views.addEventListener("change", () => {
      picture.view = nodes.views[views.selectedIndex];
      picture.reset();
      this.select(picture.selected);
    });
    columns.addEventListener("change", () => this.colourBy(nodes.columns[columns.selectedIndex]));
    part("in").addEventListener("click", () => picture.magnify(1.6));
    part("out").addEventListener("click", () => picture.magnify(1 / 1.6));
    part("whole").addEventListener("click", () => picture.reset());
    this.listenToSearch(part("find"), part("matches"));
    this.listenToPointers(picture.canvas);
    this.listenToKeys(picture.canvas);
    this.colourBy(nodes.columns[0]);
    this.select(null);
  }

  colourBy(column) {
    const { picture } = this;
    const groups = unpack(column.group_of_level);
    const groupOf = (node) => groups[column.ofNode[node] - 1];
    const colours = column.groups.map(([, colour]) => channels(colour));
    picture.colours = column.ofNode.map((_, node) => colours[groupOf(node)]);
    picture.hidden = null;
    picture.redraw();

    const key = (colour) => {
      const swatch = element("span", "swatch");
      swatch.style.background = colour;
      return swatch;
    };
    const keys = column.groups.map(([name, colour], group) => {
      const showAlone = () => {
        const isAlone = keys[group].ariaPressed !== "true";
        keys.forEach((other, at) => (other.ariaPressed = String(isAlone && at === group)));
        picture.hidden = isAlone ? (node) => groupOf(node) !== group : null;
        picture.redraw();
      };
      return Object.assign(button("", showAlone, key(colour), name), { ariaPressed: "false" });
    });
    const unknown = column.ofNode.includes(0) ? [element("span", "", key(FAINT), "unknown")] : [];
    this.part("legend").replaceChildren(...keys, ...unknown);
  }

  /** Buttons that lead to the first `most` of some nodes, and one that shows the rest. */
  links(listed, most) {
    const link = (node) => button("", () => this.visit(node), this.nodes.title(node));
    const all = element("div", "links", ...listed.slice(0, most).map(link));
    if (listed.length > most) {
      const showRest = () => {
        const rest = this.links(listed.slice(most), 100);
        const first = rest.firstChild;
        all.lastChild.replaceWith(rest);
        first.focus();
      };
      all.append(button("more", showRest, `${counted(listed.length - most)} more`));
    }
    return all;
  }

  /** Selects `node`, brings it into view, and leaves the keyboard on the map. */
  visit(node) {
    const { picture } = this;
    this.part("matches").replaceChildren();
    this.select(node);
    if (this.nodes.count > 200 || picture.zoom > 1) {
      picture.moveTo(picture.place(node), Math.max(picture.zoom, 2));
    }
    picture.canvas.focus({ preventScroll: true });
    picture.canvas.scrollIntoView({ block: "nearest" });
  }

  select(node) {
    const { nodes, picture } = this;
    picture.selected = node;
    picture.redraw();
    const card = this.part("card");
    card.scrollTop = 0;
    if (node === null) {
      const hint = "Select a node to see its features, its neighbours and the nodes most like it.";
      const start = [element("h4", "", "Nodes that stand out"), this.links(nodes.landmarks, 10)];
      card.replaceChildren(element("p", "note", hint), ...(nodes.landmarks.length ? start : []));
      return;
    }
    const facts = nodes.columns.flatMap((column) => {
      column.values ??= column.levels.classes ?? column.levels.numbers.split(" ");
      const value = column.values[column.ofNode[node] - 1] ?? "unknown";
      return [element("dt", "", column.name), element("dd", "", value)];
    });
    const [listed, degree] = [nodes.neighbors[node], nodes.degrees[node]];
    const some = listed.length < degree ? `${counted(listed.length)} of ` : "";
    card.replaceChildren(
      element("h3", "", nodes.title(node)),
      element("p", "note", nodes.notes.get(node) ?? ""),
      element("h4", "", `Most similar in ${picture.view.name} (ringed)`),
      this.links(picture.view.similar[node], 10),
      element("h4", "", `Neighbours (${some}${counted(degree)}, joined by lines)`),
      this.links(listed, 6),
      element("dl", "", ...facts),
    );
  }

  listenToSearch(field, matches) {
    const find = () => (field.value.trim() ? this.nodes.find(field.value.trim()) : null);
    field.addEventListener("input", () => {
      const found = find();
      const none = element("p", "note", "No node on the map has that in its id or name.");
      matches.replaceChildren(...(found ? [found.length ? this.links(found, 8) : none] : []));
    });
    field.addEventListener("keydown", (event) => {
      const [first] = event.key === "Enter" ? (find() ?? []) : [];
      if (first !== undefined) this.visit(first);
    });
  }

  listenToPointers(canvas) {
    const { picture } = this;
    const pointers = new Map();
    let travelled = 0;
    const pixel = (event) => {
      const frame = canvas.getBoundingClientRect();
      return [event.clientX - frame.left, event.clientY - frame.top];
    };
    const hover = (node) => {
      if (node !== picture.hovered) picture.redraw();
      picture.hovered = node;
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, pixel(event));
      travelled = pointers.size > 1 ? Infinity : 0;
    });
    canvas.addEventListener("pointermove", (event) => {
      const [before, now] = [pointers.get(event.pointerId), pixel(event)];
      if (!before) return hover(picture.nodeAt(now, 10));
      const shift = [now[0] - before[0], now[1] - before[1]];
      pointers.set(event.pointerId, now);
      travelled += Math.hypot(...shift);
      const other = [...pointers.values()].find((place) => place !== now);
      const span = (place) => Math.max(1, Math.hypot(place[0] - other[0], place[1] - other[1]));
      if (other) picture.magnify(span(now) / span(before), other);
      else if (travelled > 5) picture.pan(shift);
    });
    canvas.addEventListener("pointerup", (event) => {
      const reach = event.pointerType === "touch" ? 24 : 12;
      if (pointers.delete(event.pointerId) && travelled <= 5) this.select(picture.nodeAt(pixel(event), reach));
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => hover(null));
    canvas.addEventListener("dblclick", (event) => picture.magnify(2, pixel(event)));
    const turnWheel = (event) => {
      // Someone who only scrolls past the map is not caught by it.
      if (!event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      picture.magnify(2 ** (-Math.max(-200, Math.min(200, pixels)) / 300), pixel(event));
    };
    canvas.addEventListener("wheel", turnWheel, { passive: false });
  }

  listenToKeys(canvas) {
    const { picture, nodes } = this;
    const tour = (step) => {
      const stops = nodes.landmarks.length ? nodes.landmarks : nodes.order;
      const at = stops.indexOf(picture.selected);
      this.visit(stops.at((at < 0 ? Math.min(step, 0) : at + step) % stops.length));
    };
    const actions = new Map([
      ["ArrowLeft", () => picture.pan([50, 0])],
      ["ArrowRight", () => picture.pan([-50, 0])],
      ["ArrowUp", () => picture.pan([0, 50])],
      ["ArrowDown", () => picture.pan([0, -50])],
      ["+", () => picture.magnify(1.6)],
      ["=", () => picture.magnify(1.6)],
      ["-", () => picture.magnify(1 / 1.6)],
      ["0", () => picture.reset()],
      ["n", () => tour(1)],
      ["p", () => tour(-1)],
      ["Enter", () => this.select(picture.nodeAt(picture.middle, Infinity))],
      ["Escape", () => this.select(null)],
    ]);
    canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !actions.has(event.key)) return;
      event.preventDefault();
      actions.get(event.key)();
    });
  }
}

for (const data of document.querySelectorAll("script[data-map]")) {
  const root = document.querySelector(`#${data.dataset.map} .map`);
  root.explorer = new Explorer(root, JSON.parse(data.textContent));
}

// In a notebook's frame, a link to a part of the page would load the notebook itself.
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.addEventListener("click", (event) => {
    const target = document.getElementById(link.getAttribute("href").slice(1));
    if (target instanceof HTMLDetailsElement) target.open = true;
    if (location.protocol !== "about:") return;
    event.preventDefault();
    target.scrollIntoView();
  });
}

// Not every browser lets a style sheet open the folds for print.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
