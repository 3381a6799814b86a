// Draws each .chart from its figure. plotly.js is large, so it loads only once a chart is on the page.

const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };
const AXIS = { gridcolor: "var(--border)", linecolor: "var(--border)", zeroline: false, automargin: true, fixedrange: true };
const THEME = {
  paper_bgcolor: "rgba(0,0,0,0)",
  plot_bgcolor: "rgba(0,0,0,0)",
  colorway: [1, 2, 3, 4, 5, 6].map((number) => `var(--series-${number})`),
  font: { color: "var(--muted)", size: 12, family: getComputedStyle(document.body).fontFamily },
  hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--border-strong)", font: { color: "var(--text)" }, align: "left" },
  legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal", font: { size: 11 } },
  margin: { l: 8, r: 8, t: 8, b: 8 },
  xaxis: AXIS,
  yaxis: AXIS,
};

// Unless it finds this id, plotly.js adds an inline style sheet for maps, which the page's policy refuses.
const MAP_STYLE_ID = "17ae9e42e4fa3e7c06fe95ec91b1119e5a4c05dc79afabe050bbaba88da47580";

let loading;
function loadPlotly() {
  return (loading ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("template"), { id: MAP_STYLE_ID }));
    const src = document.body.dataset.plotly;
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

// Plotly knows nothing of CSS variables, so colours are read off an element that does.
function withColours(json) {
  const probe = document.body.appendChild(document.createElement("span"));
  const resolved = JSON.parse(json, (key, value) => {
    if (typeof value !== "string" || !/^var\(--[\w-]+\)$/.test(value)) return value;
    probe.style.color = value;
    return getComputedStyle(probe).color;
  });
  probe.remove();
  return resolved;
}

async function draw(chart) {
  try {
    await loadPlotly();
  } catch {
    return chart.classList.add("failed");
  }
  if (!chart.isConnected) return;
  const { data, layout } = withColours(chart.dataset.figure);
  await Plotly.react(chart, data, { ...layout, template: { layout: withColours(JSON.stringify(THEME)) } }, CONFIG);
  chart.classList.add("drawn");
}

const drawAll = (selector) => document.querySelectorAll(selector).forEach(draw);
drawAll(".chart");
document.addEventListener("htmx:afterSettle", () => drawAll(".chart:empty"));
document.addEventListener("charts-added", () => drawAll(".chart:empty"));
// A responsive chart listens to the window, and would outlive its element.
document.addEventListener("charts-leaving", ({ target }) => target.querySelectorAll(".drawn").forEach((chart) => Plotly.purge(chart)));
document.addEventListener("theme-changed", () => drawAll(".chart"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(".chart"));
