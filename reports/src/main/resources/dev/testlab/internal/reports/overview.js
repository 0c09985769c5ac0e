
function depthChart(levels) {
  if (!levels?.length) return null;
  const [width, height] = [180, 36];
  const most = levels.reduce((a, b) => Math.max(a, b));
  const bar = width / levels.length;
  const label = `States by depth: ${count(levels.length)} ${levels.length === 1 ? "level" : "levels"}, the widest with ${count(most)}`;
  return svg("svg", { class: "depths", width, height, role: "img", "aria-label": label },
    levels.map((states, depth) => {
      const tall = Math.max(1, (height * states) / most);
      return svg("rect", { x: depth * bar, y: height - tall, width: bar * 0.85, height: tall },
        svg("title", {}, `depth ${depth}: ${count(states)}`));
    }));
}

function checkRow(check) {
  const lines = (texts) => texts.filter(Boolean).map((text) => html("div", { class: "quiet" }, text));
  const isPlain = ["verified", "violated", "fixed"].includes(check.verdict);
  return [
    badge(check.verdict),
    [html("code", {}, check.name), lines([check.strategy, !isPlain && check.message, ...(check.notes ?? [])])],
    [check.used, lines([`${check.seconds.toFixed(2)} s`])],
    depthChart(check.statesByDepth),
    lines(check.saved ?? []),
    lines((check.coverage ?? "").split(" · ")),
  ];
}

function overview(run, failures) {
  const budgets = Object.entries(run.budgets).map(([name, value]) => `${name} ${value}`).join(" · ");
  const link = (failure, index) => html("a", { href: `#failure-${index}` }, failure.title);
  return html("section", { id: "overview" },
    html("p", { class: "quiet" }, `Took ${run.seconds.toFixed(1)} s. Budgets: ${budgets}`),
    run.notes.map((note) => html("p", { class: "note" }, note)),
    failures.length > 0 && [
      html("h2", {}, "Failures"),
      table(["category", "owner", "failure", "model"], failures.map((failure, index) =>
        [badge(failure.facts.category), failure.facts.owner ?? "nobody", link(failure, index), failure.facts.model])),
    ],
    html("h2", {}, "Checks"),
    table(["verdict", "scenario", "used", "states by depth", "reductions", "coverage"], run.checks.map(checkRow)));
}
