
const ROW = 34;
const LEFT = 56;
const LABEL_CHARS = 44;
const CHAR_WIDTH = 7.3;
const MARKS = { timer: "◷", restart: "↻", crash: "✕", recover: "↑", drop: "✕", cut: "✕", partition: "‖", heal: "=", wait: "…" };
const FAULTS = new Set(["restart", "crash", "drop", "cut", "partition", "deliver-and-keep"]);

/** Draws a run with a lane per node and a row per step. Selecting a step changes two classes and nothing else. */
function diagram(run, steps, options) {
  const lane = Math.max(96, Math.min(170, 640 / run.nodes.length));
  const x = (node) => LEFT + 24 + node * lane;
  const y = (step) => ROW / 2 + step * ROW;
  const labelEnd = (row) => x(row.node) + 20 + CHAR_WIDTH * Math.min(LABEL_CHARS, row.text.length);
  const width = steps.reduce((widest, row) => Math.max(widest, labelEnd(row)), x(run.nodes.length - 1) + lane);
  const height = ROW * (steps.length + 1);
  const faded = (row) => (options.fails && !row.past ? " outside" : "");

  const band = (kind, from, to, label) => svg("g", { class: kind },
    svg("rect", { x: 0, y: from * ROW, width: "100%", height: (to - from + 1) * ROW }),
    svg("text", { x: 4, y: from * ROW + 10 }, label));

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
    const lost = row.action === "drop" || row.action === "cut" ? " lost" : "";
    return svg("g", { class: `arrow${lost}${faded(row)}` },
      svg("path", { d: `M${x1},${y1} ${way} ${tipX},${tipY}` }),
      svg("polygon", { points: `${tipX},${tipY} ${wing(0.4)} ${wing(-0.4)}` }));
  }

  function event(row) {
    const mark = row.struck ? "✕" : MARKS[row.action];
    const isLast = options.fails && row.step === steps.length;
    const kind = isLast ? " violation" : row.struck || FAULTS.has(row.action) ? " fault" : "";
    const [cx, cy] = [x(row.node), y(row.step)];
    return svg("g", { class: `event${kind}${faded(row)}` },
      svg("circle", { cx, cy, r: mark ? 9 : 6, class: mark ? "marked" : "" }),
      mark && svg("text", { x: cx, y: cy + 4, class: "mark" }, mark),
      // Out of the way of the arrow that arrives, which also tells the sender.
      svg("text", { x: cx + 13, y: row.from?.[0] > row.node ? cy + 13 : cy - 3, class: "label" }, clip(row.from ? row.text.replace(` from ${run.nodes[row.from[0]]}`, "") : row.text, LABEL_CHARS)));
  }

  const rows = Array.from({ length: steps.length + 1 }, (_, step) =>
    svg("g", { class: step === options.forkAt ? "row fork" : "row", "data-step": step, click: () => options.select(step) },
      svg("rect", { x: 0, y: step * ROW, width: "100%", height: ROW }),
      svg("text", { x: LEFT - 14, y: y(step) + 4 }, step === 0 ? "start" : String(step))));
  const goesDown = (row) => row.changes.some(([field, value]) => field === "(up)" && value === "false");
  const lanes = svg("svg", { width, height, role: "img", "aria-label": "Space-time diagram of the run" },
    run.loopAt > 0 && band("loop", run.loopAt, steps.length, "↻ for ever"),
    steps.filter((row) => row.action === "partition").map((row) => band("partitioned", row.step, until(row, "heal"), "")),
    rows,
    run.nodes.map((_, node) => [
      svg("line", { class: "lane", x1: x(node), x2: x(node), y1: y(0), y2: height }),
      svg("circle", { class: "origin", cx: x(node), cy: y(0), r: 4 }),
    ]),
    steps.filter(goesDown).map((row) =>
      svg("line", { class: "down", x1: x(row.node), x2: x(row.node), y1: y(row.step), y2: y(until(row, "recover")) })),
    steps.filter((row) => row.from).map(arrow),
    steps.map(event));
  const heads = svg("svg", { class: "heads", width, height: 28 },
    run.nodes.map((name, node) =>
      svg("text", { x: x(node), y: 19 }, clip(name, Math.floor(Math.min(lane, 150) / 8)), svg("title", {}, name))));
  const element = html("div", { class: "diagram" }, heads, lanes);

  let current = rows[0];
  function highlight(step) {
    current.classList.remove("current");
    current = rows[step];
    current.classList.add("current");
    const lowest = (step + 3) * ROW - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), Math.max(0, step - 1) * ROW);
  }
  return { element, highlight };
}
