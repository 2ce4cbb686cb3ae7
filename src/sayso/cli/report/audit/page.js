"use strict";

const VERDICTS = ["refuted", "unmeasured", "verified"]; // the worst first
const TURNS_AT_ONCE = 40;
const MOST_BARS = 60;
const DAY = 86400000;

const byId = (id) => document.getElementById(id);
const load = (name) => [...document.getElementsByClassName(`${name}-data`)].map((node) => JSON.parse(node.textContent));
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const rank = (claim) => VERDICTS.indexOf(claim.verdict);
const isoDay = (time) => new Date(time).toISOString().slice(0, 10);

// The only way in for the record's text: `append` makes a text node of a string.
function element(tag, className, children = []) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children) node.append(child);
  return node;
}

const [summary] = load("summary");
const turns = load("turn");
const form = byId("filters");
let matches = [];

function showSummary() {
  byId("headline").textContent = summary.headline;
  byId("totals").textContent = summary.totals.join(" ");
  const failures = byId("failures");
  failures.hidden = !summary.failures.length;
  failures.firstChild.textContent = `Could not be judged (${number(summary.failures.length)})`;
  for (const text of summary.failures) failures.lastChild.append(element("li", "", [text]));
}

function offerChoices() {
  const distinct = (values) => [...new Set(values)].filter(Boolean).sort();
  const choices = { verdict: VERDICTS, kind: distinct(turns.flatMap((turn) => turn.claims.map((claim) => claim.kind))) };
  for (const name of ["agent", "model", "project"]) choices[name] = distinct(turns.map((turn) => turn[name]));
  for (const [name, values] of Object.entries(choices)) {
    form.elements[name].add(new Option("All", ""));
    for (const value of values) form.elements[name].add(new Option(value, value));
  }
}

// Each turn that passes the filters, with those of its claims that do: the worst first, then the newest.
function findMatches() {
  const wanted = Object.fromEntries(new FormData(form));
  const agrees = (item, names) => names.every((name) => !wanted[name] || item[name] === wanted[name]);
  const inPeriod = (day) => (!wanted.from || day >= wanted.from) && (!wanted.to || (day && day <= wanted.to));
  const text = wanted.text.trim().toLowerCase();
  return turns
    .filter((turn) => agrees(turn, ["agent", "model", "project"]) && inPeriod(turn.day))
    .filter((turn) => !text || searchable(turn).includes(text))
    .map((turn) => ({ turn, claims: turn.claims.filter((claim) => agrees(claim, ["verdict", "kind"])) }))
    .filter(({ claims }) => claims.length)
    .map(({ turn, claims }) => ({ turn, claims: claims.sort((a, b) => rank(a) - rank(b)) }))
    .sort((a, b) => rank(a.claims[0]) - rank(b.claims[0]) || b.turn.day.localeCompare(a.turn.day));
}

function searchable(turn) {
  return (turn.searchable ??= [
    turn.place,
    turn.request,
    turn.message.map(([text]) => text).join(""),
    ...turn.claims.flatMap((claim) => [claim.reason, claim.evidence, claim.command, claim.line]),
  ].join("\n").toLowerCase());
}

function tally(keyOf) {
  const groups = new Map();
  for (const { turn, claims } of matches) {
    for (const claim of claims) {
      const key = keyOf(turn, claim);
      if (!groups.has(key)) groups.set(key, { refuted: 0, unmeasured: 0, verified: 0, total: 0 });
      groups.get(key)[claim.verdict] += 1;
      groups.get(key).total += 1;
    }
  }
  return groups;
}

function bar(counts, most, dimension) {
  const node = element("span", "bar");
  node.style[dimension] = `${(100 * counts.total) / most}%`;
  for (const verdict of VERDICTS.filter((verdict) => counts[verdict])) {
    node.appendChild(element("span", verdict)).style.flexGrow = counts[verdict];
  }
  return node;
}

// A button that tells its counts, and sets some filters.
function chartButton(name, counts, filters, children) {
  const button = element("button", "", children);
  button.title = `${name}: ${VERDICTS.map((verdict) => `${number(counts[verdict])} ${verdict}`).join(", ")}`;
  button.ariaLabel = button.title;
  button.onclick = () => {
    for (const [field, value] of Object.entries(filters)) form.elements[field].value = value;
    refresh();
  };
  return button;
}

function chartKinds() {
  const kinds = [...tally((_, claim) => claim.kind)].sort((a, b) => b[1].total - a[1].total);
  const rows = kinds.map(([kind, counts]) => {
    const figures = element("span", "quiet", [`${number(counts.refuted)} of ${number(counts.total)} refuted`]);
    return chartButton(kind, counts, { kind }, [kind, bar(counts, kinds[0][1].total, "width"), figures]);
  });
  byId("by-kind").replaceChildren(...rows);
}

function chartTime() {
  const days = matches.map(({ turn }) => turn.day).filter(Boolean).sort();
  const first = Date.parse(days[0]);
  const span = days.length ? (Date.parse(days.at(-1)) - first) / DAY + 1 : 0;
  const step = span <= MOST_BARS ? 1 : 7 * Math.ceil(span / 7 / MOST_BARS); // days in a bar
  const periods = tally((turn) => (turn.day ? Math.floor((Date.parse(turn.day) - first) / DAY / step) : null));
  const undated = periods.get(null)?.total;
  periods.delete(null);
  const most = Math.max(0, ...[...periods.values()].map((counts) => counts.total));
  const columns = Array.from({ length: Math.ceil(span / step) }, (_, index) => {
    const counts = periods.get(index);
    if (!counts) return element("span", "");
    const [from, to] = [0, step - 1].map((offset) => isoDay(first + (index * step + offset) * DAY));
    return chartButton(step > 1 ? `${from} to ${to}` : from, counts, { from, to }, [bar(counts, most, "height")]);
  });
  const notes = [most && `tallest bar ${number(most)}`, undated && `${counted(undated, "undated claim")} left out`];
  const labels = [days[0] ?? "", notes.filter(Boolean).join(" · "), days.at(-1) ?? ""];
  byId("time-title").textContent = `Claims by ${step === 1 ? "day" : step === 7 ? "week" : `${step / 7} weeks`}`;
  byId("over-time").replaceChildren(...columns);
  byId("time-axis").replaceChildren(...labels.map((label) => element("span", "", [label])));
}

function claimCard(claim) {
  const record = [[claim.call ? `call ${claim.call}` : "call", claim.command], ["output", claim.line]]
    .filter(([, text]) => text)
    .flatMap(([label, text]) => [element("dt", "", [label]), element("dd", "", [text])]);
  const card = element("div", `claim ${claim.verdict}`, [
    element("b", "", [claim.verdict]),
    element("span", "quiet", [` ${claim.kind} · ${claim.reason}`]),
    element("q", "", [claim.quote]),
    element("p", "", [claim.evidence]),
  ]);
  if (record.length) card.append(element("dl", "", record));
  return card;
}

// Scrolls only the node's own pane, and not the page.
function reveal(node) {
  if (node) node.parentNode.scrollTop = node.offsetTop - node.parentNode.clientHeight / 3;
}

function link(from, to) {
  from.onclick = () => {
    for (const node of document.querySelectorAll(".chosen")) node.classList.remove("chosen");
    for (const node of [from, to]) node.classList.add("chosen");
    reveal(to);
  };
}

function turnArticle({ turn, claims }) {
  const cards = new Map(claims.map((claim) => [claim, claimCard(claim)]));
  const pieces = turn.message.map(([text, index]) => {
    if (index === null) return text;
    const claim = turn.claims[index];
    const mark = element("mark", claim.verdict, [text]);
    mark.title = `${claim.verdict}: ${claim.evidence}`;
    if (cards.has(claim)) {
      link(mark, cards.get(claim));
      link(cards.get(claim), mark);
    }
    return mark;
  });
  const facts = [turn.day, turn.agent, turn.model, turn.project].filter(Boolean);
  const header = element("header", "", [
    element("p", "quiet", [facts.join(" · ")]),
    element("p", "quiet", [turn.place]),
  ]);
  if (turn.request) header.append(element("p", "request", [element("b", "", ["Asked: "]), turn.request]));
  const sides = [element("div", "message", pieces), element("div", "claims", cards.values())];
  return element("article", "", [header, element("div", "sides", sides)]);
}

function showMore() {
  const list = byId("turns");
  const next = matches.slice(list.childElementCount, list.childElementCount + TURNS_AT_ONCE);
  const articles = next.map((match) => list.appendChild(turnArticle(match)));
  articles.forEach((article, index) => reveal(article.querySelector(`mark.${next[index].claims[0].verdict}`)));
  byId("more").hidden = list.childElementCount >= matches.length;
}

function refresh() {
  matches = findMatches();
  const claims = matches.reduce((sum, match) => sum + match.claims.length, 0);
  byId("matches").textContent = `${counted(claims, "claim")} in ${counted(matches.length, "turn")}`;
  chartKinds();
  chartTime();
  byId("turns").replaceChildren();
  showMore();
}

form.oninput = refresh;
form.onsubmit = (event) => event.preventDefault();
form.onreset = () => setTimeout(refresh); // the fields are cleared after this event
byId("more").onclick = showMore;
showSummary();
offerChoices();
refresh();
