// The cases that need attention. Those with the same reasons can be settled together.

async function openFile(student, file) {
  const tab = file ? null : open(); // a browser allows this only at the click itself
  const { content } = await ask({ student, file }).catch(error => { tab?.close(); throw error; });
  const bytes = Uint8Array.from(atob(content), character => character.charCodeAt(0));
  if (file) download(new Blob([bytes], { type: "application/octet-stream" }), file);
  else tab.location = URL.createObjectURL(new Blob([bytes], { type: "text/html" }));
}

function caseSection(group) {
  const open = group.filter(each => !each.settled), boxes = new Map(), alert = element("div", { className: "card", role: "alert" });
  const attempt = action => async event => {
    event.preventDefault();
    try { await action(); } catch (error) { fill(alert, `Nothing was changed. ${error.message}`); }
  };
  const rule = (chosen, ruling) => {
    if (!chosen.length) throw Error("Tick the students first.");
    const seen = Object.fromEntries(chosen.map(each => [each.student, each.state]));
    return inTurn(() => exchange({ seen, ...ruling })).then(() => $("show-cases").focus({ preventScroll: true }));
  };
  const button = (text, action, ariaLabel = null) => element("button", { onclick: attempt(action), ariaLabel }, text);
  const link = (text, ...file) => element("a", { href: "#", onclick: attempt(() => openFile(...file)) }, text);

  const rows = group.map(each => {
    const label = each.settled ? element("span", {}, `✓ ${each.who}`) : checkbox(each.student, ` ${each.who}`);
    if (!each.settled) boxes.set(each, Object.assign(label.firstChild, { checked: open.length === 1 }));
    const scored = `${each.score ?? "No score"} of ${each.out_of}${each.to_mark ? `, ${each.to_mark} to mark` : ""}`;
    return element("tr", {}, element("td", {}, label),
      element("td", {},
        ...each.reasons.map(innerHTML => element("p", { innerHTML })),
        ...each.notes.map(innerHTML => element("p", { innerHTML, className: "quiet" })),
        ...each.feedback ? [link("Feedback page", each.student)] : [],
        ...each.files.map(file => link(file, each.student, file))),
      element("td", { className: "number" }, scored,
        ...each.settled ? [" ", button("Reopen", () => rule([each], { action: "reopen" }), `Reopen ${each.who}`)] : []));
  });
  const chosen = () => open.filter(each => boxes.get(each).checked);
  const all = checkbox("", ` All ${open.length}`), reason = element("input", { size: 36 });
  const total = element("input", { className: "total", inputMode: "decimal" });
  all.onchange = ({ target }) => boxes.forEach(box => { box.checked = target.checked; });
  const form = element("div", { className: "row" },
    ...open.length > 1 ? [all] : [],
    element("label", {}, "Reason ", reason),
    button("Accept the score so far", () => rule(chosen(), { action: "accept", reason: reason.value })),
    element("label", {}, "Total ", total),
    button("Give this total", () => rule(chosen(), {
      action: "total", reason: reason.value, total: readPoints(total.value, Math.min(...chosen().map(each => each.out_of))),
    })));
  const heading = group.length > 1 ? `${group.length} cases with the same reason` : group[0].who;
  return element("section", { ariaLabel: heading }, element("h2", {}, heading), element("table", {}, ...rows), ...open.length ? [form] : [], alert);
}

// A group that has not changed keeps what has been typed into it.
function drawCases() {
  fill($("show-cases"), `Needs attention (${sheet.cases.flat().filter(each => !each.settled).length})`);
  const before = new Map([...$("cases").children].map(section => [section.group, section]));
  fill($("cases"), sheet.cases, () => sheet.cases.length
    ? sheet.cases.map(group => before.get(JSON.stringify(group)) ?? Object.assign(caseSection(group), { group: JSON.stringify(group) }))
    : [element("p", {}, "No submission needs a decision from you.")]);
}
