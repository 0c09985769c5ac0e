
function rerunBox(command) {
  const code = html("code", {}, command);
  async function copy() {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  }
  const button = html("button", { click: copy, "aria-live": "polite" }, "Copy");
  return html("div", { class: "rerun" }, html("span", { class: "quiet" }, "rerun"), code, button);
}

/** Returns the section, and what to call once it is on the page and has a size. */
function failureSection(failure, index) {
  const stage = html("div");
  const tab = (name, label) => html("button", { "data-run": name, click: () => show(name) }, label);
  const tabs = failure.failing && failure.passing ? [tab("failing", "Failing run"), tab("passing", "Nearest passing run")] : [];

  function show(name) {
    const fails = name === "failing";
    const travel = timeTravel(failure[name], { fails, forkAt: failure.forkAt });
    tabs.forEach((button) => button.setAttribute("aria-pressed", button.dataset.run === name));
    stage.replaceChildren(travel.element);
    travel.select(fails ? Infinity : (failure.forkAt ?? Infinity));
  }

  const element = html("section", { class: "failure", id: `failure-${index}` },
    html("h2", {}, failure.title),
    html("p", {}, failure.message),
    failure.why && html("p", { class: "why" }, html("strong", {}, "Why: "), `it ${failure.why.sentence}.`),
    html("dl", {}, Object.entries(failure.facts).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)))),
    rerunBox(failure.rerun),
    html("div", { class: "tabs" }, tabs),
    stage);
  return { element, open: () => (failure.failing ? show("failing") : failure.passing && show("passing")) };
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
}

const page = JSON.parse(document.getElementById("data").textContent);
const sections = page.failures.map(failureSection);
document.title = `${page.title} · Testlab`;
document.body.append(
  html("header", {},
    html("h1", {}, page.overview ? page.title : "Testlab"),
    html("button", { id: "theme", click: switchTheme }, "Light / dark")),
  html("main", {}, page.overview && overview(page.overview, page.failures), sections.map((section) => section.element)));
sections.forEach((section) => section.open());
document.querySelector(".debugger")?.focus({ preventScroll: true });
