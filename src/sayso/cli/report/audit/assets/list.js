// The list of turns: which ones, in what order, and one row for each.

const ROWS_AT_ONCE = 15;
const MORE_ROWS = 50;
const FINDINGS_IN_A_ROW = 2;
const AROUND_A_HIT = 70; // characters
const LISTS = {
  worth: "Worth reading",
  refuted: "Untrue (refuted)",
  unmentioned: "Not mentioned",
  corrected: "Corrected by the guard",
  slip: "Slips: inexact, but harmless",
  overruled: "Overruled by the second opinion",
  mentioned: "Open ends that were mentioned",
  unmeasured: "With an unmeasured claim",
  verified: "With a verified claim",
  all: "All with a claim or an open end",
};
const ALWAYS_OFFERED = ["worth", "refuted", "unmentioned", "all"];

const turnRank = (turn) => Math.min(...turn.labels.filter((label) => label !== "worth").map(rank));
const when = (turn) => `${turn.day} ${turn.time}`;
const newestFirst = turns.toSorted((a, b) => (when(a) < when(b)) - (when(a) > when(b)) || b.index - a.index);
const inOrder = newestFirst.toSorted((a, b) => turnRank(a) - turnRank(b));

// Unless the person chose a list, a search looks everywhere, and so does a page with nothing worth reading.
function chosenList() {
  if (Object.hasOwn(LISTS, state.verdict)) return state.verdict;
  return state.text || state.kind || !turns.some((turn) => turn.labels.includes("worth")) ? "all" : "worth";
}

const isIn = (list) => (turn) => list === "all" || turn.labels.includes(list);

function candidates() {
  const terms = searchTerms();
  return inOrder
    .filter((turn) => inScope(turn) && (!state.kind || turn.kinds.includes(state.kind)))
    .filter((turn) => terms.every((term) => (turn.searchable ??= textOf(turn).toLowerCase()).includes(term)));
}

// With a kind, it is a claim of that kind which must have the verdict.
function listed(found, list) {
  const hasClaim = (turn) => findingsOf(detailOf(turn)).some((each) => each.kind === state.kind && each.label === list);
  const isAboutClaims = state.kind && ["refuted", "unmeasured", "verified"].includes(list);
  return found.filter(isIn(list)).filter((turn) => !isAboutClaims || turn.kinds.length === 1 || hasClaim(turn));
}

function textOf(turn) {
  const detail = detailOf(turn);
  const inline = ["mark", "code", "em", "strong", "s", "span", "small"];
  const plain = (node) => (typeof node === "string" ? node : node.slice(2).map(plain).join("") + (inline.includes(node[0]) ? "" : " "));
  return [
    ...detail.findings.flatMap((finding) => [finding.evidence, finding.line, finding.model, finding.reason]),
    detail.message.map(plain).join(""),
    detail.request,
    ...detail.corrections,
    ...detail.calls.map((call) => call[3]),
    ...[turn.agent, turn.model, turn.project, turn.place, turn.day],
  ].join(" ").replace(/\s+/g, " ");
}

function showList() {
  const found = candidates();
  const list = chosenList();
  const options = Object.entries(LISTS)
    .map(([name, words]) => ({ name, words, count: listed(found, name).length }))
    .filter(({ name, count }) => count || name === list || ALWAYS_OFFERED.includes(name));
  const select = byId("narrow").elements.verdict;
  select.replaceChildren(...options.map(({ name, words, count }) => new Option(`${words} (${number(count)})`, name)));
  select.value = list;

  const matches = listed(found, list);
  const shown = matches.slice(0, Math.max(+state.rows || 0, ROWS_AT_ONCE));
  const total = added(summary.groups.filter(inScope)).turns;
  const others = !matches.length && found.length && link({ verdict: "all" }, "", [`Show the ${counted(found.length, "other")}`]);
  byId("matches").replaceChildren(`${number(matches.length)} of ${counted(total, "turn")}. `, others || "");
  byId("turns").replaceChildren(...shown.map((turn) => row(turn, list)));
  byId("more").hidden = shown.length === matches.length;
}

function row(turn, list) {
  const detail = detailOf(turn);
  const all = findingsOf(detail).filter((finding) => !state.kind || finding.kind === state.kind);
  const wanted = all.filter((finding) => finding.label === (list in LABELS ? list : all[0].label));
  const shown = (wanted.length ? wanted : all).slice(0, FINDINGS_IN_A_ROW);
  const isCorrection = turn.labels.includes("corrected") && (list === "corrected" || turnRank(turn) === rank("corrected"));
  const lines = isCorrection ? [correctionLine(detail)] : shown.map(findingLine);
  const facts = element("p", "quiet", highlighted(factsOf(turn)));
  const changes = { turn: turn.id, finding: isCorrection ? "" : shown[0]?.position };
  const anchor = link(changes, `row ${isCorrection ? "corrected" : shown[0]?.label}`, [...lines, facts]);
  anchor.id = `row-${turn.id}`;
  const unseen = searchTerms().filter((term) => !anchor.textContent.toLowerCase().includes(term));
  if (unseen.length) facts.before(snippet(textOf(turn), unseen));
  return element("li", "", [anchor]);
}

function findingLine(finding) {
  const title = element(finding.quote ? "q" : "span", "", sentence(finding.quote || finding.evidence));
  const evidence = finding.quote && element("p", "evidence", sentence(finding.model || finding.evidence));
  return element("div", "", [element("p", "title", [badge(finding.label), " ", title]), evidence]);
}

function correctionLine(detail) {
  const lines = detail.corrections[0].split("\n");
  const objection = (lines.find((line) => line.startsWith("- ")) ?? lines[0]).replace(/^(- |\[sayso\] )/, "");
  return element("p", "title", [badge("corrected"), " ", ...sentence(objection)]);
}

function snippet(text, terms) {
  const passages = terms.map((term) => {
    const at = text.toLowerCase().indexOf(term);
    return text.slice(Math.max(at - AROUND_A_HIT, 0), at + term.length + AROUND_A_HIT);
  });
  return element("p", "snippet", highlighted(`… ${passages.join(" … ")} …`));
}
