
const ROW = 34;
const LEFT = 64;
const MAX_UNDER_WAY = 8;
const LABEL_CHARS = 44;
const CHAR_WIDTH = 7.3;
const MARKS = { timer: "◷", restart: "↻", crash: "✕", recover: "↑", drop: "✕", cut: "✕", partition: "‖", heal: "=", wait: "…" };
const FAULTS = new Set(["restart", "crash", "drop", "cut", "partition", "deliver-and-keep"]);

/** Narrows the lanes until all are in sight beside the panel, as far as their names allow. */
function laneWidth(nodes) {
  const room = Math.min(innerWidth, 1500) - (innerWidth > 900 ? 690 : 300);
  return Math.max(60, Math.min(170, room / Math.max(1, nodes - 1)));
}

/** Returns the steps at which a message reached a node that was down. */
function unheardSteps(steps) {
  const down = new Set();
  return new Set(steps.filter((row) => {
    const isUnheard = row.from && down.has(row.node);
    if (goesDown(row)) down.add(row.node);
    else if (row.action === "recover") down.delete(row.node);
    return isUnheard;
  }));
}

const goesDown = (row) => row.changes.some(([field, value]) => field === "(up)" && value === "false");

/** Draws a run with a lane per node and a row per step. Selecting a step changes a few classes and nothing else. */
function diagram(run, steps, options) {
  const lane = laneWidth(run.nodes.length);
  // A message that never arrives is often the point, so the latest get rows below the last step.
  const underWay = run.underWay.slice(-MAX_UNDER_WAY).map((flight, index) => ({ ...flight, step: steps.length + 1 + index }));
  const unheard = unheardSteps(steps);
  const isLost = (row) => row.action === "drop" || row.action === "cut" || unheard.has(row);
  const x = (node) => LEFT + 24 + node * lane;
  const y = (step) => ROW / 2 + step * ROW;
  // The arrow tells the sender.
  const label = (row) => clip(row.from ? row.text.replace(` from ${run.nodes[row.from[0]]}`, "") : row.text, LABEL_CHARS);
  const labelEnd = (row) => x(row.node) + 20 + CHAR_WIDTH * label(row).length;
  const width = [...steps, ...underWay].reduce((widest, row) => Math.max(widest, labelEnd(row)), x(run.nodes.length - 1) + lane / 2);
  const height = ROW * (steps.length + underWay.length + 1);
  const faded = (row) => (options.fails && row.past === false ? " outside" : "");

  const band = (kind, from, to, ...more) => svg("g", { class: kind },
    svg("rect", { x: 0, y: from * ROW, width: "100%", height: (to - from + 1) * ROW }), more);

  /** An arrow in the margin, from the last step back to the first of the cycle. */
  const loop = (top, bottom) => band("loop", run.loopAt, steps.length,
    svg("path", { d: `M20,${bottom} H6 V${top} H14` }),
    svg("polygon", { points: `13,${top - 4} 21,${top} 13,${top + 4}` }),
    svg("text", { x: "100%", dx: -8, y: top - 2 }, "↻ for ever"));

  /** The step that undoes a crash or partition, or the last. */
  const until = (row, action) =>
    steps.find((later) => later.step > row.step && later.node === row.node && later.action === action)?.step ?? steps.length;

  function arrow(row) {
    const [node, step] = row.from;
    const [x1, y1, x2, y2] = [x(node), y(step), x(row.node), y(row.step)];
    const isLoop = node === row.node;
    const angle = isLoop ? 0.7 : Math.atan2(y2 - y1, x2 - x1);
    const [tipX, tipY] = [x2 - 9 * Math.cos(angle), y2 - 9 * Math.sin(angle)];
    const wing = (turn) => `${tipX - 8 * Math.cos(angle + turn)},${tipY - 8 * Math.sin(angle + turn)}`;
    const way = isLoop ? `C${x1 - 30},${y1 + 10} ${x2 - 30},${y2 - 24}` : "L";
    const lost = isLost(row) ? " lost" : "";
    return svg("g", { class: `arrow${lost}${faded(row)}`, "data-sent": step, "data-arrives": row.step },
      svg("path", { d: `M${x1},${y1} ${way} ${tipX},${tipY}` }),
      svg("polygon", { points: `${tipX},${tipY} ${wing(0.4)} ${wing(-0.4)}` }));
  }

  function event(row) {
    const mark = row.struck || isLost(row) ? "✕" : MARKS[row.action];
    const isLast = options.fails && row.step === steps.length;
    const kind = isLast ? " violation" : row.struck || isLost(row) || FAULTS.has(row.action) ? " fault" : "";
    const [cx, cy] = [x(row.node), y(row.step)];
    return svg("g", { class: `event${kind}${faded(row)}` },
      // Hides the lane under a faded step too.
      svg("circle", { cx, cy, r: mark ? 9 : 6, class: "ground" }),
      svg("circle", { cx, cy, r: mark ? 9 : 6, class: mark ? "marked" : "" }),
      mark && svg("text", { x: cx, y: cy + 4, class: "mark" }, mark),
      // Out of the way of the arrow that arrives.
      svg("text", { x: cx + 13, y: row.from?.[0] > row.node ? cy + 13 : cy - 3, class: "label" }, label(row)));
  }

  const rows = Array.from({ length: steps.length + 1 }, (_, step) =>
    svg("g", { class: step === options.forkAt ? "row fork" : "row", "data-step": step, click: () => options.select(step) },
      svg("rect", { x: 0, y: step * ROW, width: "100%", height: ROW }),
      svg("text", { x: LEFT - 14, y: y(step) + 4 }, step === 0 ? "start" : String(step))));
  const lanes = svg("svg", { width, height, role: "img", "aria-label": "Space-time diagram of the run" },
    run.loopAt > 0 && loop(y(run.loopAt), y(steps.length)),
    steps.filter((row) => row.action === "partition").map((row) => band("partitioned", row.step, until(row, "heal"))),
    rows,
    run.nodes.map((_, node) => [
      svg("line", { class: "lane", x1: x(node), x2: x(node), y1: y(0), y2: height }),
      svg("circle", { class: "origin", cx: x(node), cy: y(0), r: 4 }),
    ]),
    steps.filter(goesDown).map((row) =>
      svg("line", { class: "down", x1: x(row.node), x2: x(row.node), y1: y(row.step), y2: y(until(row, "recover")) })),
    underWay.length > 0 && svg("g", { class: "under-way" },
      svg("text", { x: 4, y: y(steps.length + 1) + 4, class: "caption" }, "in flight"),
      underWay.map(arrow),
      underWay.map(event)),
    steps.filter((row) => row.from).map(arrow),
    steps.map(event));
  const heads = svg("svg", { class: "heads", width, height: 28 },
    run.nodes.map((name, node) =>
      svg("text", { x: x(node), y: 19 }, clip(name, Math.floor(Math.min(lane, 150) / 7.5)), svg("title", {}, name))));
  const element = html("div", { class: "diagram" }, heads, lanes);

  let current = [];
  function highlight(step) {
    current.forEach((part) => part.classList.remove("current"));
    current = [rows[step], ...lanes.querySelectorAll(`[data-sent="${step}"], [data-arrives="${step}"]`)];
    current.forEach((part) => part.classList.add("current"));
    const lowest = (step === steps.length ? height + ROW : (step + 3) * ROW) - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), Math.max(0, step - 3) * ROW);
    const row = steps[step - 1];
    if (row) element.scrollLeft = Math.min(Math.max(element.scrollLeft, labelEnd(row) - element.clientWidth), x(row.node) - LEFT - 24);
  }
  return { element, highlight };
}
