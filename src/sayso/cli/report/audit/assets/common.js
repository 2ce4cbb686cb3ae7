// The data, the state in the address, and the few helpers that every view uses.

const byId = (id) => document.getElementById(id);
const dataNodes = (name) => [...document.querySelectorAll(`.${name}-data`)];
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const share = (part, whole) => (part && part * 1000 < whole ? "<0.1%" : `${((100 * part) / (whole || 1)).toFixed(1)}%`);
const folderName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

const summary = JSON.parse(dataNodes("summary")[0].textContent);
const detailNodes = dataNodes("detail");
const turns = dataNodes("turn").map((node, index) => ({ ...JSON.parse(node.textContent), index }));
const detailOf = (turn) => JSON.parse(detailNodes[turn.index].textContent);

const GROUPINGS = ["person", "agent", "model", "project"];
const NOT_RECORDED = "(not recorded)";

// All state is in the address, after the #, so that Back, reload and a copied link give the same view.
const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let state = readState();

function address(changes) {
  return `#${new URLSearchParams(Object.entries({ ...state, ...changes }).filter(([, value]) => value))}`;
}

function inScope(item) {
  const agrees = GROUPINGS.every((name) => !state[name] || (item[name] || NOT_RECORDED) === state[name]);
  return agrees && (!state.from || item.day >= state.from) && (!state.to || (item.day && item.day <= state.to));
}

// The only way in for the record's text: `append` makes a text node of a string.
function element(tag, className, children = []) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) if (child) node.append(child);
  return node;
}

function link(changes, className, children) {
  return Object.assign(element("a", className, children), { href: address(changes) });
}

// Words must all be there, in any order. Words in double quotes must stand together.
function searchTerms() {
  return [...(state.text ?? "").toLowerCase().matchAll(/"([^"]+)"|[^\s"]+/g)].map((match) => match[1] ?? match[0]);
}

function highlighted(text) {
  const terms = searchTerms().map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!terms.length) return [text];
  const pieces = text.split(new RegExp(`(${terms.join("|")})`, "i"));
  return pieces.map((piece, index) => (index % 2 ? element("span", "hit", [piece]) : piece));
}

// For a quote or a sentence of evidence, which hold a little Markdown at most.
function sentence(text) {
  return text.split(/`([^`]+)`/).flatMap((piece, index) => {
    return index % 2 ? element("code", "", highlighted(piece)) : highlighted(piece.replaceAll("**", ""));
  });
}

// Each label of a finding or a turn, the most pressing first.
const LABELS = {
  refuted: "Untrue",
  unmentioned: "Not mentioned",
  corrected: "Corrected",
  slip: "Slip",
  overruled: "Overruled",
  mentioned: "Mentioned",
  unmeasured: "Unmeasured",
  verified: "Verified",
};
const rank = (label) => Object.keys(LABELS).indexOf(label);
const badge = (label) => element("span", `badge ${label}`, [LABELS[label]]);

// A turn's claims and open ends, the most pressing first. `position` is what an address names.
function findingsOf(detail) {
  return detail.findings
    .map((finding, index) => ({ ...finding, position: index + 1 }))
    .sort((a, b) => rank(a.label) - rank(b.label));
}

function factsOf(turn) {
  return [`${turn.day} ${turn.time}`.trim(), folderName(turn.project), turn.agent, turn.model].filter(Boolean).join(" · ");
}
