// What is saved and what is not, the two tabs, and the start.

const SECONDS_BETWEEN_LOOKS = 4;
let tab = null;

function drawStatus() {
  const unsaved = packet ? notInAFile().length : changes().length;
  const failed = Boolean(sheet.trouble) || changes().some(([, change]) => change.refused);
  let status = !sheet.loaded ? "Loading …" : !unsaved ? "✓ Saved" : failed ? `! Not saved: ${unsaved}` : "Saving …";
  if (packet && unsaved) status = `${storageWorks ? "Kept in this browser, but not" : "! Not"} in a file yet: ${unsaved}`;
  else if (packet) status = changes().length ? "✓ Send back the file that you saved last" : "When you have finished:";
  fill($("status"), $("points").typed ? "Press Enter to save the points" : status);
  $("status").className = unsaved && (failed || !storageWorks) ? "bad" : "";
  fill($("trouble"), [
    sheet.trouble && `${sheet.trouble} This page keeps your changes, and tries again.`,
    sheet.out_of_date && `This page may be out of date. ${sheet.out_of_date.replaceAll("`", "")}`,
    packet && !storageWorks && "This browser lets the page store nothing. Save the marks to a file before you close or reload it.",
  ].filter(Boolean).join(" "));
}

// A change that was refused stays in sight, until the marker has decided what becomes of it.
function drawRefused() {
  const refused = changes().filter(([, change]) => change.refused);
  fill($("unsaved"), refused, () => refused.map(([id, { entry, refused: why }]) => {
    const find = () => sheet.questions.flatMap(q => q.answers.map(answer => [q, answer])).find(([, answer]) => answer.id === id);
    const button = (text, action) => element("button", { onclick: () => { action(); draw(); } }, text);
    const [question, answer] = find() ?? [];
    const mine = [question && score(entry, question), entry.comment].filter(part => part || part === 0).join(", ");
    const where = question ? `${question.title}, answer ${question.answers.indexOf(answer) + 1}` : "An answer that was taken out";
    return element("div", { className: "card row" }, `Not saved: ${where}. ${why.replaceAll("`", "")} Yours was: ${mine || "no mark"}`,
      ...question ? [button("Show it", () => { go(...find()); tab = "answers"; }), button("Use mine", () => enter(...find(), entry))] : [],
      button("Drop mine", () => keep(id, null)));
  }));
}

function draw() {
  if (sheet.loaded) {
    const isFirst = !tab, any = sheet.questions.length > 0;
    tab ??= any ? "answers" : "cases";
    $("answers").hidden = tab !== "answers" || !any;
    $("nothing").hidden = tab !== "answers" || any;
    $("cases").hidden = tab !== "cases";
    if (any) drawAnswers();
    if (!packet) {
      drawCases();
      drawRefused();
      for (const name of ["answers", "cases"]) $(`show-${name}`).setAttribute("aria-pressed", tab === name);
    }
    if (isFirst) $("keys").focus({ preventScroll: true });
  }
  drawStatus();
}

addEventListener("storage", ({ key, newValue }) => { // from another tab
  if (!key?.startsWith(PREFIX)) return;
  newValue ? kept.set(key.slice(PREFIX.length), JSON.parse(newValue)) : kept.delete(key.slice(PREFIX.length));
  packet ? draw() : sync();
});
addEventListener("beforeunload", event => {
  if ($("points").typed) $("points").dispatchEvent(new Event("change"));
  if ((packet ? !storageWorks && notInAFile() : changes()).length) event.preventDefault();
});

readStorage();
if (packet) {
  $("download").onclick = () => { saveMarksFile(); draw(); };
  draw();
} else {
  for (const name of ["answers", "cases"]) $(`show-${name}`).onclick = () => { tab = name; draw(); sync(); };
  setInterval(() => {
    for (const [key, found] of views) if (found?.error) views.delete(key);
    if (!document.hidden || changes().length) sync();
  }, SECONDS_BETWEEN_LOOKS * 1000);
  sync();
}
