
const MAX_FLIGHTS_SHOWN = 60;

/** Returns each node's fields after a step, with the value before for those that the step changed. */
function statesAt(run, step) {
  const states = run.nodes.map(() => new Map());
  for (const row of run.rows) {
    if (row.step > step) break;
    // A call of a service has a lane of its own, but changes the state of all the services.
    const state = states[row.holder ?? row.node];
    for (const [field, value] of row.changes) {
      const before = state.get(field)?.value;
      state.set(field, { value, before, isChanged: step > 0 && row.step === step });
    }
  }
  return states;
}

/** Leaves out Testlab's own fields where they say nothing: a node that never sets a timer, or never goes down. */
function withoutIdleFields(run) {
  const isIdle = ([field, value]) => (field === "(timers)" && value === "{}") || (field === "(up)" && value === "true");
  const used = new Set(run.rows.flatMap((row) => row.changes.filter((change) => !isIdle(change)).map(([field]) => `${row.node} ${field}`)));
  return { ...run, rows: run.rows.map((row) => ({ ...row, changes: row.changes.filter(([field]) => used.has(`${row.node} ${field}`)) })) };
}

function nodeCard(name, fields, isActing) {
  return html("div", { class: isActing ? "card acting" : "card" },
    html("h4", {}, name),
    [...fields].map(([field, { value, before, isChanged }]) =>
      html("div", { class: isChanged ? "field changed" : "field" },
        html("span", { class: "quiet" }, field),
        html("span", {}, isChanged && before !== undefined && [html("del", {}, before), " → "], value))));
}

function stepPanel(run, steps, step) {
  const row = steps[step - 1];
  const flights = run.flights.filter(([sent, gone]) => sent <= step && (gone < 0 || gone > step));
  const cards = statesAt(run, step).map((fields, node) => fields.size > 0 && nodeCard(run.nodes[node], fields, node === row?.node));
  // The node that acts comes first, so that its changes are in sight.
  if (row) cards.unshift(...cards.splice(row.node, 1));
  return [
    html("h3", { "aria-live": "polite" }, row ? `${step}. ${run.nodes[row.node]}: ${row.text}` : "Every node has started"),
    row?.handler && html("p", { class: "quiet handler" }, "in ", html("code", {}, row.handler)),
    row?.thrown && html("p", { class: "thrown" }, "throws ", row.thrown),
    row?.sends.map((send) => html("div", { class: "quiet" }, "sends ", html("code", {}, send))),
    cards,
    html("div", { class: "card flights" },
      html("h4", {}, `In flight: ${count(flights.length)}`),
      flights.slice(-MAX_FLIGHTS_SHOWN).map(([sent, , route, value]) =>
        html("div", { class: sent === step && step > 0 ? "field changed" : "field" },
          html("span", { class: "quiet" }, route), html("span", {}, value)))),
  ];
}

/** Steps through one run by key, button, slider or a click on a row. */
function timeTravel(recorded, options) {
  const run = withoutIdleFields(recorded);
  const steps = run.rows.filter((row) => row.step > 0);
  const picture = diagram(run, steps, { ...options, select });
  const panel = html("div", { class: "panel", tabindex: 0, role: "region", "aria-label": "State after the step" });
  const slider = html("input", { type: "range", min: 0, max: steps.length, "aria-label": "Step", input: () => select(+slider.value) });
  const position = html("span", { class: "position" });
  let step = 0;

  function select(wanted) {
    step = Math.max(0, Math.min(steps.length, wanted));
    slider.value = step;
    position.textContent = `${step} / ${steps.length}`;
    picture.highlight(step);
    panel.replaceChildren();
    build(panel, {}, stepPanel(run, steps, step));
  }

  function keydown(event) {
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };
    const scrollsPanel = event.target === panel && !["ArrowLeft", "ArrowRight"].includes(event.key);
    if (event.key in by && !scrollsPanel && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      select(step + by[event.key]);
    }
  }

  const button = (label, text, by) => html("button", { "aria-label": label, title: label, click: () => select(step + by) }, text);
  const hasOthers = options.fails && steps.some((row) => !row.past);
  const element = html("div", { class: "debugger", tabindex: 0, role: "group", "aria-label": "The run; the arrow keys step through it", keydown },
    html("div", { class: "controls" },
      button("First step", "⇤", -Infinity), button("Step back", "←", -1), button("Step forwards", "→", 1), button("Last step", "⇥", Infinity),
      slider, position,
      html("span", { class: "quiet" }, hasOthers ? "Faded steps are outside the causal past of the violation." : "The arrow keys step.")),
    html("div", { class: "views" }, picture.element, panel));
  return { element, select };
}
