// The answers to one question, one at a time. No key waits for the server.

const VIEWS_AHEAD = 3, views = new Map();
let place = {}, view = null; // the open question's name and answer's id, and what is shown of it

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Only what has changed is replaced, so that the focus stays and a screen reader repeats nothing.
function fill(target, content, build) {
  if (target.filledWith === JSON.stringify(content)) return;
  target.filledWith = JSON.stringify(content);
  target.replaceChildren(...(build ? build() : [content].filter(Boolean)));
}

const fillHtml = (target, html) => fill(target, html, () => [element("div", { innerHTML: html })]);
const openQuestion = () => sheet.questions.find(each => each.name === place.question) ?? sheet.questions[0];
const openAnswer = () => openQuestion().answers.find(each => each.id === place.answer) ?? openQuestion().answers[0];
const isWaiting = (question, answer) => !answer.optional && score(entryOf(answer), question) === null;
const waitingIn = question => question.answers.filter(answer => isWaiting(question, answer));
const bankOf = question => kept.get(`bank ${question.name}`) ?? {};

function updateBank(question, newest = []) {
  const comments = question.answers.map(answer => entryOf(answer).comment);
  keep(`bank ${question.name}`, updatedBank(bankOf(question), comments, newest));
}

function go(question, answer) {
  place = { question: question.name, answer: answer.id };
  updateBank(question);
  $("points").typed = false;
  scrollTo(0, 0);
}

function move(by) {
  const { answers } = openQuestion();
  go(openQuestion(), answers.at((answers.indexOf(openAnswer()) + by) % answers.length));
}

// The next in this question, or else the first in the next question that has one.
function goToUnmarked() {
  const from = sheet.questions.indexOf(openQuestion()), at = openQuestion().answers.indexOf(openAnswer());
  for (const question of [...sheet.questions.slice(from), ...sheet.questions.slice(0, from)]) {
    const later = question.name === place.question ? question.answers.slice(at + 1) : [];
    const next = [...later, ...question.answers].find(answer => isWaiting(question, answer));
    if (next) return go(question, next);
  }
}

function change(fields) {
  enter(openQuestion(), openAnswer(), { ...entryOf(openAnswer()), ...fields });
}

// Do what the marker asked for, or say why not. Points that were refused hold up every move.
const acting = action => event => {
  if (event.type === "submit") event.preventDefault();
  try {
    if ($("points").typed && $("points").value.trim()) readPoints($("points").value, openQuestion().points);
    action(event.target);
    fill($("refusal"), "");
  } catch (error) { fill($("refusal"), error.message); }
  draw();
};

function enterKeys() {
  const line = $("keys").value.trim();
  $("keys").select(); // a line that is refused stays in sight, and the next one replaces it
  if (line === "<" || line === ">") move(line === "<" ? -1 : 1);
  else {
    if (line) change(readKeys(line, openQuestion(), bankOf(openQuestion()), entryOf(openAnswer())));
    if (!line || !isWaiting(openQuestion(), openAnswer())) goToUnmarked();
  }
  $("keys").value = "";
}

// With nothing ticked an answer is unmarked, so that a zero is always a decision.
function tick(box) {
  const { rubric } = openQuestion(), before = entryOf(openAnswer()).ticked ?? [];
  const names = rubric.map(item => item.name).filter(name => name === box.value ? box.checked : before.includes(name));
  change({ ticked: box.value ? (names.length ? names : null) : (box.checked ? [] : null), points: null });
}

function checkbox(value, ...label) {
  return element("label", {}, element("input", { type: "checkbox", value }), element("span", {}, ...label));
}

function drawView(question, answer) {
  const at = question.answers.indexOf(answer), later = question.answers.slice(at + 1);
  const keyOf = each => `${each.made_on} ${sheet.results}`;
  const wanted = [answer, ...later.slice(0, 1), ...later.filter(each => isWaiting(question, each)).slice(0, VIEWS_AHEAD)];
  for (const each of packet || sheet.trouble ? [] : wanted) {
    if (views.has(keyOf(each))) continue;
    views.set(keyOf(each), null);
    ask({ view: each.id, made_on: each.made_on }).then(
      found => { views.set(keyOf(each), found); draw(); },
      error => { views.set(keyOf(each), { error: error.message }); draw(); },
    );
  }
  view = packet ? packet.views[answer.id] : views.get(keyOf(answer));
  if (view?.html) fill($("work"), keyOf(answer), () => [element("div", { innerHTML: view.html })]);
  else fill($("work"), view?.error ?? "Loading the answer …");
}

function drawRubric(question, entry) {
  fill($("rubric"), [question.name, question.rubric], () => question.rubric.length ? [
    element("legend", {}, "Rubric"),
    ...question.rubric.map((item, at) => checkbox(
      item.name, `${at + 1}. `, element("span", { innerHTML: item.text }),
      ` (${item.points > 0 ? "+" : ""}${rounded(item.points)})`, element("small"),
    )),
    checkbox("", "0. No item applies"),
  ] : []);
  for (const box of $("rubric").querySelectorAll("input")) {
    box.checked = box.value ? Boolean(entry.ticked?.includes(box.value)) : entry.ticked?.length === 0;
    const [yes, why] = Object.entries(view?.advice ?? {}).find(([name]) => name === box.value)?.[1] ?? [];
    const advice = box.parentNode.querySelector("small");
    if (advice) Object.assign(advice, { className: yes ? "agrees" : "differs", textContent: why ? `${yes ? "Suggested" : "Not suggested"}. ${why}` : "" });
  }
}

function drawMark(question, answer) {
  const entry = entryOf(answer), points = score(entry, question), bank = Object.entries(bankOf(question)).sort();
  drawRubric(question, entry);
  if (!$("points").typed) $("points").value = points ?? "";
  if ($("comment").value !== entry.comment) $("comment").value = entry.comment;
  const how = points === null ? answer.optional ?? "Not marked yet."
    : entry.points !== null && question.rubric.length ? "Typed, so it does not follow the rubric." : "";
  fill($("out-of"), `of ${question.points}. ${how}`);
  const gone = (entry.ticked ?? []).filter(name => !question.rubric.some(item => item.name === name));
  const remarks = [
    ...answer.remarks,
    ...gone.map(name => `${name} was ticked, but has left the rubric and counts for nothing.`),
    ...points > question.points ? ["This is more than the question is worth."] : [],
  ];
  fill($("remarks"), remarks, () => remarks.map(text => element("p", { className: "card" }, text)));
  fill($("bank"), bank, () => bank.length
    ? [element("legend", {}, "Comments to reuse"), ...bank.map(([letter, line]) => checkbox(line, `${letter}. ${line}`))] : []);
  for (const box of $("bank").querySelectorAll("input")) box.checked = linesOf(entry.comment).includes(box.value);
}

function drawAnswers() {
  if (!place.answer) {
    const question = sheet.questions.find(each => waitingIn(each).length) ?? sheet.questions[0];
    go(question, waitingIn(question)[0] ?? question.answers[0]);
  }
  const question = openQuestion(), answer = openAnswer(), titles = sheet.questions.map(each => [each.title, each.name]);
  fill($("question"), titles, () => titles.map(title => new Option(...title)));
  $("question").value = question.name;
  const number = question.answers.indexOf(answer) + 1;
  if ($("number").shown !== number) $("number").value = $("number").shown = number;
  fill($("count"), `of ${question.answers.length}`);
  const left = sheet.questions.flatMap(waitingIn).length, here = waitingIn(question).length;
  const isCertain = packet || !(changes().length || sheet.trouble || sheet.out_of_date);
  fill($("progress"), left ? `${here} to mark${left > here ? ` here, ${left} in all` : ""}` : isCertain ? "Every answer has a mark" : "");
  fillHtml($("prompt"), question.prompt);
  fillHtml($("model-answer"), question.model_answer && `<b>Your own answer</b>${question.model_answer}`);
  drawView(question, answer);
  drawMark(question, answer);
}

$("keys-form").onsubmit = acting(enterKeys);
$("previous").onclick = acting(() => move(-1));
$("next").onclick = acting(() => move(1));
$("next-unmarked").onclick = acting(goToUnmarked);
$("question").onchange = acting(({ value }) => {
  const question = sheet.questions.find(each => each.name === value);
  go(question, waitingIn(question)[0] ?? question.answers[0]);
});
$("number").onchange = acting(box => {
  box.shown = null;
  go(openQuestion(), openQuestion().answers[box.value - 1] ?? openAnswer());
});
$("rubric").onchange = event => { $("points").typed = false; acting(tick)(event); };
$("bank").onchange = acting(box => change({ comment: withLine(entryOf(openAnswer()).comment, box.value, box.checked) }));
$("comment").oninput = ({ target }) => { change({ comment: target.value }); draw(); };
$("comment").onchange = ({ target }) => { updateBank(openQuestion(), linesOf(target.value)); setTimeout(draw, 300); };
$("points").oninput = () => { $("points").typed = true; draw(); };
$("points").onchange = acting(box => {
  change({ points: box.value.trim() ? readPoints(box.value, openQuestion().points) : null });
  box.typed = false;
});

// A key that is typed outside every box belongs to the Keys box.
addEventListener("keydown", ({ target, key, ctrlKey, metaKey, altKey }) => {
  const inBox = target.matches("textarea, select, input:not([type=checkbox])");
  if (key === "Escape" || (!inBox && /^[\w=<>]$/.test(key) && !(ctrlKey || metaKey || altKey))) {
    $("keys").focus({ preventScroll: true });
  }
  if (key === "Enter" && target.matches("#work, #marks [type=checkbox]")) $("keys-form").requestSubmit();
});
