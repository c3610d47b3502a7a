// Where marks are kept. Every change goes first into this browser's storage, so that a reload
// loses nothing. In a packet it stays there. Otherwise it leaves once the gradebook has it.

const $ = id => document.getElementById(id);
const given = JSON.parse($("given").textContent), packet = given.packet;
const SECONDS_TO_WAIT = 10, PREFIX = `regcourse ${packet ? "packet" : "unsent"} 1 ${given.key} `;
const sheet = { questions: packet?.questions ?? [], cases: [], loaded: Boolean(packet), trouble: "" };
const kept = new Map();
let storageWorks = true, lastRequest = Promise.resolve(), syncIsQueued = false;

function readStorage() {
  try {
    const keys = Object.keys(localStorage).filter(key => key.startsWith(PREFIX));
    for (const key of keys) kept.set(key.slice(PREFIX.length), JSON.parse(localStorage[key]));
  } catch { storageWorks = false; }
}

function keep(name, value) {
  value ? kept.set(name, value) : kept.delete(name);
  try {
    value ? localStorage.setItem(PREFIX + name, JSON.stringify(value)) : localStorage.removeItem(PREFIX + name);
  } catch { storageWorks = false; }
}

// This marker's changes, as pairs of an answer's id and the change.
const changes = () => [...kept].filter(([, change]) => change.entry);

function changeOf(answer) {
  const change = kept.get(answer.id);
  return change?.made_on === answer.made_on && !change.refused ? change : null;
}

const entryOf = answer => (changeOf(answer) ?? answer).entry;

function enter(question, answer, entry) {
  const revision = Math.max(Date.now(), (kept.get(answer.id)?.revision ?? 0) + 1);
  const seen = changeOf(answer)?.seen ?? answer.entry;
  keep(answer.id, { made_on: answer.made_on, entry, seen, out_of: question.points, revision });
  if (!packet) sync();
}

async function ask(question) {
  const request = { key: given.key, ...question };
  const headers = { "Content-Type": "application/json", "X-XSRFToken": given.xsrf };
  const sent = given.xsrf
    ? fetch(location.pathname, { method: "POST", headers, body: JSON.stringify(request) }).then(reply => reply.json())
    : frameElement.ask(request);
  const late = new Promise((_, reject) => setTimeout(reject, SECONDS_TO_WAIT * 1000));
  const response = await Promise.race([sent, late]).catch(() => {
    throw Error(given.xsrf
      ? "The server does not answer. If it has stopped, run regcourse mark again."
      : "The notebook's kernel does not answer. If it has stopped, run the cell again.");
  });
  if (response.error) throw Error(response.error.replaceAll("`", ""));
  return response;
}

// Send what is unsent, with any ruling on cases, and take the sheet as it is now.
async function exchange(ruling) {
  const sent = changes().filter(([, change]) => !change.refused);
  const unsent = sent.map(([id, { made_on, entry, seen }]) => [id, { made_on, entry, seen }]);
  const response = await ask({ changes: Object.fromEntries(unsent), ruling });
  for (const [id, change] of sent) {
    const now = kept.get(id);
    if (!now) continue; // another tab has sent it
    if (response.refused[id]) keep(id, { ...now, refused: response.refused[id] });
    else keep(id, now.revision === change.revision ? null : { ...now, seen: change.entry });
  }
  Object.assign(sheet, response, { loaded: true, trouble: "" });
}

// One exchange at a time, so that the responses come in order.
function inTurn(action) {
  const done = lastRequest.then(action);
  lastRequest = done.catch(() => {}).then(draw);
  return done;
}

function sync() {
  if (syncIsQueued) return;
  syncIsQueued = true;
  inTurn(() => {
    syncIsQueued = false;
    return exchange().catch(error => { sheet.trouble = error.message; });
  });
}

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
}

// The file holds all that this browser has marked for the unit, in earlier packets too.
function saveMarksFile() {
  if (!kept.has("marker")) keep("marker", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  const marks = Object.fromEntries(changes().map(([id, { seen, ...mark }]) => [id, mark]));
  const file = { format: 1, unit: given.unit, key: given.key, marker: kept.get("marker"), marks };
  download(new Blob([JSON.stringify(file)], { type: "application/json" }), `${packet.name}-marks.json`);
  keep("in a file", Object.fromEntries(changes().map(([id, change]) => [id, change.revision])));
}

const notInAFile = () => changes().filter(([id, change]) => kept.get("in a file")?.[id] !== change.revision);
