// The headline and the tables. They follow who, where and when, and never the list's own filters: a rate keeps its denominator.

const COUNTS = ["turns", "refuted", "unmeasured", "verified", "unmentioned", "corrected", "second_opinion"];
const ROWS_AT_FIRST = 10;
const MOST_PERIODS = 14;
const DAY = 86400000;
const UNDATED = "(no date)";

function added(groups) {
  return Object.fromEntries(COUNTS.map((name) => [name, groups.reduce((sum, group) => sum + group[name], 0)]));
}

function groupedBy(groups, nameOf) {
  const members = new Map();
  for (const group of groups) {
    const name = nameOf(group);
    if (!members.has(name)) members.set(name, []);
    members.get(name).push(group);
  }
  return [...members].map(([name, each]) => ({ name, ...added(each) }));
}

function showFigures() {
  const groups = summary.groups.filter(inScope);
  const totals = added(groups);
  const days = groups.map((group) => group.day).filter(Boolean).sort();
  const headline = `${number(totals.refuted)} of ${counted(totals.turns, "turn")} ended with an untrue report`;
  byId("headline").textContent = totals.turns ? headline : "No turn is in this selection";
  showSelection(days);
  byId("tiles").replaceChildren(
    tile("refuted", totals, "untrue"),
    tile("unmentioned", totals, "left a failure unmentioned"),
    tile("corrected", totals, "corrected by the guard"),
  );
  byId("rate").textContent = totals.turns ? rateSentence(totals) : "";
  const tables = GROUPINGS.map((name) => groupTable(name, groups));
  byId("tables").replaceChildren(...[...tables, periodTable(groups, days)].filter(Boolean));
}

function showSelection(days) {
  const period = days.length ? [...new Set([days[0], days.at(-1)])].join(" to ") : "";
  const chosen = GROUPINGS.map((name) => state[name]).filter(Boolean);
  const isFiltered = Object.keys(state).some((name) => name !== "rows");
  const clear = Object.assign(element("a", "", ["Clear filters"]), { href: "#" });
  const text = [...chosen, period].filter(Boolean).join(" · ");
  byId("selection").replaceChildren(text, ...(isFiltered ? [text && " · ", clear] : []));
}

function rateSentence(totals) {
  const claimed = totals.refuted + totals.unmeasured + totals.verified;
  const claims = claimed
    ? `Of the ${counted(claimed, "turn")} with a claim, ${number(totals.refuted)} refuted (${share(totals.refuted, claimed)}), ` +
      `${number(totals.verified)} verified and ${number(totals.unmeasured)} unmeasured.`
    : "No turn claims anything that sayso checks.";
  const judges = totals.second_opinion
    ? `A model gave a second opinion on ${counted(totals.second_opinion, "turn")}.`
    : "No model was asked, and the rules catch only the plain cases.";
  return `${claims} ${judges}`;
}

function tile(label, totals, words) {
  const count = totals[label];
  const children = [
    element("b", "", [number(count)]),
    element("span", "", [words]),
    element("span", "quiet", [`${share(count, totals.turns)} of turns`]),
  ];
  const className = `tile ${count ? label : "none"}`;
  const changes = { verdict: label, kind: "", text: "", rows: "" };
  return count && turns.length ? link(changes, className, children) : element("div", className, children);
}

function groupTable(grouping, groups) {
  const rows = groupedBy(groups, (group) => group[grouping] || NOT_RECORDED);
  rows.sort((a, b) => b.refuted - a.refuted || b.unmentioned - a.unmentioned || b.turns - a.turns);
  const names = shortNames(rows.map((row) => row.name));
  for (const row of rows) Object.assign(row, { label: names.get(row.name), changes: { [grouping]: row.name } });
  return table(grouping, rows, grouping === "person" ? Infinity : ROWS_AT_FIRST);
}

// A path is shown by as few of its last parts as tell it from the others.
function shortNames(names) {
  const endings = (name) => {
    const parts = /^([A-Za-z]:)?[\\/]/.test(name) ? name.split(/[\\/]/).filter(Boolean) : [name];
    return parts.map((_, index) => parts.slice(-1 - index).join("/"));
  };
  const uses = new Map();
  for (const ending of names.flatMap(endings)) uses.set(ending, (uses.get(ending) ?? 0) + 1);
  return new Map(names.map((name) => [name, endings(name).find((ending) => uses.get(ending) === 1) ?? name]));
}

function periodTable(groups, days) {
  const isoDay = (time) => new Date(time).toISOString().slice(0, 10);
  const monday = (day) => Date.parse(day) - ((new Date(day).getUTCDay() + 6) % 7) * DAY;
  const lastOfMonth = (day) => isoDay(Date.UTC(+day.slice(0, 4), +day.slice(5, 7), 0));
  const units = {
    day: (day) => [day, day, day],
    week: (day) => [isoDay(monday(day)), isoDay(monday(day)), isoDay(monday(day) + 6 * DAY)],
    month: (day) => [day.slice(0, 7), `${day.slice(0, 7)}-01`, lastOfMonth(day)],
  };
  const distinct = [...new Set(days)];
  const fits = (unit) => new Set(distinct.map((day) => units[unit](day)[0])).size <= MOST_PERIODS;
  const unit = Object.keys(units).find(fits) ?? "month";
  const periods = new Map(distinct.map((day) => [day, units[unit](day)]));
  const bounds = new Map([...periods.values()].map(([name, from, to]) => [name, { from, to }]));
  const rows = groupedBy(groups, (group) => periods.get(group.day)?.[0] ?? UNDATED);
  rows.sort((a, b) => (a.name < b.name ? 1 : -1));
  for (const row of rows) Object.assign(row, { label: row.name, changes: bounds.get(row.name) });
  return table(unit, rows, MOST_PERIODS);
}

function table(grouping, rows, atFirst) {
  if (rows.length < 2) return null;
  const headings = [`By ${grouping}`, "Turns", "Untrue", "Not mentioned", "Corrected"];
  const most = Math.max(...rows.map((row) => row.turns));
  const lines = (some) => some.map((row) => tableRow(row, most));
  const shown = rows.length > atFirst + 1 ? atFirst : rows.length;
  const body = element("tbody", "", lines(rows.slice(0, shown)));
  const head = element("thead", "", [element("tr", "", headings.map((heading) => element("th", "", [heading])))]);
  const section = element("section", `by-${grouping}`, [element("table", "", [head, body])]);
  if (shown < rows.length) {
    const more = section.appendChild(element("button", "", [`Show ${number(rows.length - shown)} more`]));
    more.onclick = () => {
      body.append(...lines(rows.slice(shown)));
      more.remove();
      body.children[shown].querySelector("a")?.focus();
    };
  }
  return section;
}

function tableRow(row, most) {
  const name = row.changes ? link({ ...row.changes, rows: "" }, "", [row.label]) : row.label;
  const heading = Object.assign(element("th", "", [name]), { scope: "row", title: row.name });
  const size = element("td", "size", [number(row.turns)]);
  size.style.setProperty("--size", `${(100 * row.turns) / most}%`);
  const rated = (label) => {
    const rate = element("small", "", [` ${share(row[label], row.turns)}`]);
    return element("td", row[label] ? label : "none", [element("b", "", [number(row[label])]), rate]);
  };
  const corrected = element("td", row.corrected ? "" : "none", [number(row.corrected)]);
  return element("tr", "", [heading, size, rated("refuted"), rated("unmentioned"), corrected]);
}
