// One turn, with all that is needed to decide its findings. Nothing scrolls inside the page: long parts unfold.

const LINES_AT_FIRST = 14;
const CHARACTERS_AT_FIRST = 1000;
const SHORT_REQUEST = 400; // characters
const SHORT_MESSAGE = 1500;
const SETTLED = ["mentioned", "unmeasured", "verified"];
const PARTS = { command: "Command", edit: "Edit", arguments: "Arguments", output: "Output" };

const isInQuestion = (finding, chosen) => finding === chosen || !SETTLED.includes(finding.label);

function showTurn(turn) {
  const detail = detailOf(turn);
  const findings = findingsOf(detail);
  const chosen = findings.find((finding) => finding.position === +state.finding);
  const label = Object.keys(LABELS)[turnRank(turn)];
  const heading = element("h1", "", [badge(label), " ", ...highlighted(factsOf(turn))]);
  heading.tabIndex = -1;
  const opened = new Set();
  const cards = findings.map((finding) => card(finding, detail, finding === chosen, opened));
  const before = () => [element("div", "prose", detail.before.map((node) => rendered(node)))];
  const sides = element("div", "sides", [
    element("div", "", [...detail.corrections.map(correctionCard), ...arranged(cards, findings, chosen)]),
    element("div", "said", [
      detail.before?.length && fold("The answer before this turn", before),
      requestSection(detail.request),
      messageSection(detail.message, findings, chosen),
    ]),
    callsSection(detail),
  ]);
  const warnings = detail.warnings.map((text) => element("p", "warning", [text]));
  const source = element("footer", "quiet", [
    element("p", "", highlighted([turn.place, turn.project && `in ${turn.project}`].filter(Boolean).join(", "))),
    element("p", "", ["In a terminal that has the transcript: ", element("code", "", [turn.command])]),
  ]);
  const parts = [navigation(turn), heading, ...warnings, sides, source];
  byId("turn").replaceChildren(element("article", "", parts));
}

// Beside a finding in question, the settled ones are folded, so that the message is not far off on a phone.
function arranged(cards, findings, chosen) {
  const others = cards.filter((_, index) => !isInQuestion(findings[index], chosen));
  if (!others.length || findings.every((finding) => SETTLED.includes(finding.label))) return cards;
  const title = `${counted(others.length, "other finding")}, with nothing amiss`;
  return [...cards.filter((each) => !others.includes(each)), fold(title, () => others, "others")];
}

function navigation(turn) {
  const matches = listed(candidates(), chosenList());
  const at = matches.indexOf(turn);
  const step = (other, rel, words) => other && Object.assign(link({ turn: other.id, finding: "" }, "", [words]), { rel });
  const back = Object.assign(link({ turn: "", finding: "" }, "", ["← All findings"]), { id: "back" });
  return element("nav", "", [
    back,
    at >= 0 && element("span", "quiet", [`${number(at + 1)} of ${number(matches.length)}`]),
    at >= 0 && step(matches[at - 1], "prev", "Previous"),
    at >= 0 && step(matches[at + 1], "next", "Next"),
  ]);
}

// A part that is built when it is first opened.
function fold(title, build, className = "", isOpen = false) {
  const details = element("details", className, [element("summary", "", [title].flat())]);
  const fill = () => details.childElementCount === 1 && details.append(...build().filter(Boolean));
  details.ontoggle = fill;
  if (isOpen) fill();
  details.open = isOpen;
  return details;
}

function requestSection(request) {
  const text = element("p", "request", highlighted(request.slice(0, SHORT_REQUEST) || "(not recorded)"));
  const section = element("section", "", [element("h2", "", ["Request"]), text]);
  if (request.length > SHORT_REQUEST) {
    text.append("…");
    section.append(unfolder("Show the whole request", text, () => highlighted(request)));
  }
  return section;
}

// Of a long message, the blocks with the claims in question are shown first, each with the block that leads up to it.
function messageSection(nodes, findings, chosen) {
  const blocks = nodes.map((node) => rendered(node, findings));
  const inQuestion = findings.filter((finding) => isInQuestion(finding, chosen));
  const holdsOne = (block) => inQuestion.some(({ position }) => block?.querySelector(`[data-finding="${position}"]`));
  const kept = blocks.map((block, index) => holdsOne(block) || holdsOne(blocks[index + 1]));
  const isLong = blocks.map((block) => block.textContent).join("").length > SHORT_MESSAGE;
  const isFolded = isLong && kept.includes(true) && kept.includes(false) && !state.text;
  const shown = blocks.map((block, index) => (!isFolded || kept[index] ? block : (!index || kept[index - 1]) && element("p", "quiet", ["⋯"])));
  const message = element("div", "message", blocks.length ? shown : ["(none)"]);
  const whole = isFolded && unfolder("Show the whole message", message, () => blocks);
  return element("section", "", [element("h2", "", ["Final message"]), message, whole]);
}

function unfolder(words, target, build) {
  const button = element("button", "", [words]);
  button.onclick = () => {
    target.replaceChildren(...build());
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    button.remove();
  };
  return button;
}

// The tags come from sayso's own short list, and no attribute comes from the message.
function rendered(node, findings) {
  if (typeof node === "string") return element("span", "", highlighted(node));
  const [tag, value, ...inner] = node;
  const children = inner.map((child) => rendered(child, findings));
  if (tag !== "mark") return Object.assign(element(tag, "", children), tag === "ol" && { start: value });
  const finding = findings.find((each) => each.position === value + 1);
  const mark = element("mark", `${finding.label}${finding.position === +state.finding ? " chosen" : ""}`, children);
  mark.title = `${LABELS[finding.label]}: ${finding.evidence}`;
  mark.dataset.finding = finding.position;
  mark.onclick = () => go({ finding: finding.position }, { replace: true });
  return mark;
}

function correctionCard(text) {
  const title = element("p", "title", [badge("corrected"), " The guard sent an earlier answer back"]);
  return element("section", "finding corrected", [title, element("p", "request", sentence(text))]);
}

// `opened` holds the calls that an earlier card already shows in full.
function card(finding, detail, isChosen, opened) {
  const title = element(finding.quote ? "q" : "span", "", sentence(finding.quote || finding.evidence));
  const meaning = (finding.quote ? summary.meanings : summary.openEnds)[finding.reason] ?? "";
  const isOpen = isChosen || !SETTLED.includes(finding.label);
  const calls = finding.calls.map((cited) => {
    const call = [...detail.calls, ...detail.earlier].find(([number]) => number === cited);
    const isNew = isOpen && !opened.has(cited);
    if (isOpen) opened.add(cited);
    return call && callFold(call, detail, { line: finding.line, isOpen: isNew || isChosen });
  });
  const own = link({ finding: finding.position }, "", ["Link to this finding"]);
  const section = element("section", `finding ${finding.label}${isChosen ? " chosen" : ""}`, [
    element("p", "title", [badge(finding.label), " ", title]),
    finding.quote && element("p", "", sentence(finding.evidence)),
    finding.model && element("p", "", [element("b", "", ["Second opinion: "]), ...sentence(finding.model)]),
    element("p", "quiet", [...sentence(meaning), " ", element("code", "", [finding.reason]), " · ", own]),
    ...calls,
    !finding.calls.length && isOpen && noCall(detail),
  ]);
  section.tabIndex = -1;
  return section;
}

function noCall(detail) {
  if (!detail.calls.length) return element("p", "", ["The agent made no call in this turn."]);
  const button = element("button", "", [`See the ${counted(detail.calls.length, "call")} of this turn`]);
  button.onclick = () => byId("calls").focus();
  return button;
}

function callsSection(detail) {
  const earlier = () => detail.earlier.map((call) => callFold(call, detail, {}));
  const isWhole = detail.calls.every(([number]) => number in detail.bodies);
  const section = element("section", "", [
    element("h2", "", [`${counted(detail.calls.length, "call")} in this turn`]),
    !isWhole && element("p", "quiet", ["To keep the page light, a turn with nothing amiss holds only its deciding calls in full."]),
    ...detail.calls.map((call) => callFold(call, detail, {})),
    detail.earlier.length && fold(`${counted(detail.earlier.length, "call")} of earlier turns`, earlier, "call"),
  ]);
  return Object.assign(section, { id: "calls", tabIndex: -1 });
}

function callFold(call, detail, { line, isOpen }) {
  const [number, tool, ending, subject] = call;
  const origin = detail.earlier.includes(call) ? ", in an earlier turn" : "";
  const title = [
    element("span", "quiet", [`${number} `]),
    element("b", "", [`${tool} `]),
    element("span", /^(failed|denied|interrupted)/.test(ending) ? "failed" : "quiet", [`${ending}${origin} `]),
    element("code", "subject", highlighted(subject)),
  ];
  const body = detail.bodies[number];
  if (!body) return element("p", "call bare", title);
  const parts = () => Object.entries(PARTS).flatMap(([name, words]) => {
    if (!body[name]) return name === "output" ? element("p", "quiet", ["No output was recorded."]) : [];
    return [element("p", "quiet", [words]), ...listing(name, body[name], line)];
  });
  return fold(title, parts, "call", isOpen);
}

// Of a long output, the lines around the deciding one are shown first, or else the last: a runner sums up at the end.
function listing(name, text, line) {
  const squeezed = (some) => some.replace(/\s+/g, "");
  const wanted = squeezed((line ?? "").split("\n")[0]);
  const lines = text.split("\n");
  const deciding = name === "output" && wanted ? lines.findLastIndex((each) => squeezed(each).includes(wanted)) : -1;
  const change = (each) => (name === "edit" ? { "+": "added", "-": "removed" }[each[0]] : "");
  const drawn = (from, to) => lines.slice(from, to).map((each, index) => {
    return element("span", from + index === deciding ? "deciding" : change(each), highlighted(`${each}\n`));
  });
  const [from, to] = around(lines, name !== "output" ? 0 : deciding < 0 ? lines.length - 1 : deciding);
  if (lines.length - (to - from) <= 3) return [element("pre", name, drawn(0, lines.length))];
  const pre = element("pre", name, [from > 0 && "⋯\n", ...drawn(from, to), to < lines.length && "⋯"]);
  return [pre, unfolder(`Show all ${number(lines.length)} lines`, pre, () => drawn(0, lines.length))];
}

// The bounds of the lines on both sides of one, as many as fit.
function around(lines, middle) {
  let [from, to] = [middle, middle + 1];
  const hasRoom = () => to - from < LINES_AT_FIRST && lines.slice(from, to).join("").length < CHARACTERS_AT_FIRST;
  while (hasRoom() && to - from < lines.length) {
    if (from > 0 && (to === lines.length || middle - from < to - middle)) from -= 1;
    else to += 1;
  }
  return [from, to];
}
