// Read what a marker types, and refuse what is not a mark.
"use strict";

const NUMBER = /^[-+]?(\d+[.,]?\d*|[.,]\d+)$/;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const rounded = number => Math.round(number * 1e6) / 1e6;

function readPoints(typed, most) {
  const text = typed.trim(), points = Number(text.replace(",", "."));
  if (!NUMBER.test(text)) throw Error(`“${text}” is not a number. Give points from 0 to ${most}.`);
  if (points < 0 || points > most) throw Error(`${text} is out of range. Give points from 0 to ${most}.`);
  return rounded(Math.abs(points));
}

// The entry after a line such as `13a`: items by number, comments by letter, points after `=`.
function readKeys(typed, question, bank, before) {
  const rubric = question.rubric, line = typed.trim().toLowerCase(), entry = { ...before };
  const found = /^([0-9a-z ,]*)(?:=(.+))?$/.exec(!rubric.length && NUMBER.test(line) ? `=${line}` : line);
  if (!found || /\d,\d/.test(found[1])) { // `1,2` may be points or items
    throw Error(`“${typed}” was not understood. Type items as 13, comments as a, points as =1.5.`);
  }
  const items = (found[1].match(rubric.length < 10 ? /\d/g : /\d+/g) ?? []).map(Number), last = Math.max(...items);
  if (items.length && !rubric.length) throw Error("This question has no rubric. Type its points after =, as in a=1.5.");
  if (last > rubric.length) throw Error(`The rubric has no item ${last}. For points, type =${last}.`);
  if (items.includes(0) && last > 0) throw Error("0 means that no item applies, so it cannot go with another item.");
  if (items.length) {
    entry.ticked = rubric.filter((item, at) => items.includes(at + 1)).map(item => item.name);
    entry.points = null;
  }
  if (found[2]) entry.points = readPoints(found[2], question.points);
  for (const letter of found[1].match(/[a-z]/g) ?? []) {
    if (!bank[letter]) throw Error(`There is no comment ${letter}.`);
    entry.comment = withLine(entry.comment, bank[letter], true);
  }
  return entry;
}

function score(entry, question) {
  if (entry.points !== null || entry.ticked === null) return entry.points;
  const ticked = question.rubric.filter(item => entry.ticked.includes(item.name));
  return rounded(Math.max(0, ticked.reduce((sum, item) => sum + item.points, 0)));
}

const linesOf = comment => comment.split("\n").map(line => line.trim()).filter(Boolean);

function withLine(comment, line, wanted) {
  if (!wanted) return comment.split("\n").filter(kept => kept.trim() !== line).join("\n").trim();
  return linesOf(comment).includes(line) ? comment : `${comment.trimEnd()}\n${line}`.trimStart();
}

// Reusable comments, by letter. A line keeps its letter. A new one displaces the least used.
function updatedBank(bank, comments, newest) {
  const uses = new Map();
  for (const line of comments.flatMap(linesOf)) uses.set(line, (uses.get(line) ?? 0) + 1);
  const offered = Object.fromEntries(Object.entries(bank).filter(([, line]) => uses.has(line)));
  const usesOf = letter => uses.get(offered[letter]) ?? 0;
  for (const line of [...[...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a)), ...newest]) {
    const letter = LETTERS.reduce((least, each) => usesOf(each) < usesOf(least) ? each : least);
    const earned = uses.get(line) > usesOf(letter) || newest.includes(line);
    if (earned && uses.has(line) && !Object.values(offered).includes(line)) offered[letter] = line;
  }
  return offered;
}
