// Ties the address, the forms and the keyboard to the two views.

const TYPING_PAUSE = 150; // milliseconds
const NARROW = 800; // pixels: up to here, the first screen is kept for the findings
const forms = [byId("scope"), byId("narrow")];
const fields = forms.flatMap((form) => [...form.elements]);
let typing;
let listPosition = 0;

function go(changes, { replace } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
  show();
}

function show() {
  clearTimeout(typing);
  const before = state;
  state = readState();
  const turn = turns.find((each) => each.id === state.turn);
  const isLost = Boolean(state.turn && !turn);
  if (!byId("overview").hidden) listPosition = scrollY;
  byId("overview").hidden = Boolean(turn);
  byId("turn").hidden = !turn;
  if (turn) {
    showTurn(turn);
    enterTurn(before);
  } else {
    for (const name of ["turn", "finding"]) delete state[name];
    byId("turn").replaceChildren();
    byId("notice").hidden = !isLost;
    showOverview();
    enterOverview(before);
  }
  document.title = `${turn ? factsOf(turn) : byId("headline").textContent} · sayso audit`;
}

function showOverview() {
  for (const field of fields) {
    const value = state[field.name] ?? "";
    if (field.options && value && ![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
    if (field.value !== value) field.value = value;
  }
  showFigures();
  if (turns.length) showList();
}

function enterTurn(before) {
  const chosen = document.querySelector(".finding.chosen");
  if (before.turn !== state.turn) scrollTo(0, 0);
  (chosen ?? document.querySelector("#turn h1")).focus({ preventScroll: true });
  if (chosen?.previousElementSibling || before.turn === state.turn) chosen?.scrollIntoView({ block: "nearest" });
}

// Coming back, the person finds the row that they left. A link that was redrawn hands the focus to the headline.
function enterOverview(before) {
  if (before.turn) {
    scrollTo(0, listPosition);
    (byId(`row-${before.turn}`) ?? byId("headline")).focus();
  } else if (document.activeElement === document.body && JSON.stringify(before) !== JSON.stringify(state)) {
    byId("headline").focus();
  }
}

function setUp() {
  byId("loading").remove();
  byId("made").textContent = `made on ${summary.made}`;
  byId("notes").textContent = summary.notes.join(" ");
  byId("notice").textContent = "This link names a turn that is not in this audit.";
  byId("scope-fold").open = innerWidth > NARROW || [...forms[0].elements].some((field) => state[field.name]);
  byId("findings").hidden = !turns.length;
  for (const [title, lines] of Object.entries(summary.troubles)) {
    const list = () => [element("ul", "", lines.map((line) => element("li", "", [line])))];
    byId("troubles").append(fold(`${title} (${number(lines.length)})`, list, "warning"));
  }
  const choices = { kind: turns.flatMap((turn) => turn.kinds) };
  for (const name of GROUPINGS) choices[name] = summary.groups.map((group) => group[name] || NOT_RECORDED);
  for (const field of fields.filter((each) => each.name in choices)) {
    const names = [...shortNames([...new Set(choices[field.name])])].sort((a, b) => a[1].localeCompare(b[1]));
    field.append(new Option("All", ""), ...names.map(([value, label]) => new Option(label, value)));
    field.parentNode.hidden = names.length < 2;
  }
}

// A search makes one entry in the history, and not one for each letter.
function onInput({ target: field }) {
  const apply = () => go({ [field.name]: field.value, rows: "" }, { replace: field.name === "text" && state.text && field.value });
  clearTimeout(typing);
  if (field.name === "text") typing = setTimeout(apply, TYPING_PAUSE);
  else if (field.validity.valid) apply();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const isTurn = !byId("turn").hidden;
  const rows = [...document.querySelectorAll("a.row")];
  const at = rows.indexOf(document.activeElement);
  const follow = (selector) => () => document.querySelector(selector)?.click();
  const actions = isTurn
    ? { j: follow("a[rel=next]"), k: follow("a[rel=prev]"), Escape: follow("#back") }
    : { j: () => rows[at + 1]?.focus(), k: () => rows[at - 1]?.focus(), "/": () => forms[1].elements.text.focus() };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

for (const form of forms) {
  form.oninput = onInput;
  form.onsubmit = (event) => event.preventDefault();
}
byId("more").onclick = () => {
  const shown = byId("turns").childElementCount;
  go({ rows: shown + MORE_ROWS }, { replace: true });
  byId("turns").children[shown].firstChild.focus();
};
onhashchange = show;
onkeydown = onKey;
setUp();
show();
