// Takes the place of Sphinx's script of this name. It ranks the SECTIONS of searchindex.js by
// BM25, with Sphinx's own `Stemmer` and `stopwords`.
"use strict";

const SHOWN = 20;
const EXCERPT_WORDS = 36;
const HEADING_WEIGHT = 3; // a word in a heading counts as this many in the text
const NEIGHBOURS_BONUS = 0.5; // for each pair of query words that stand side by side
const LESSON_WEIGHT = 1.6; // a lesson's explanation comes before exercises and reference pages

function search(query) {
  const stemmer = new Stemmer();
  const known = new Map();
  const stemOf = (word) => known.get(word) ?? known.set(word, stemmer.stemWord(word)).get(word);
  const stems = (text) =>
    (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((w) => !stopwords.has(w)).map(stemOf);
  const count = (words, word) => words.filter((each) => each === word).length;

  const asked = [...new Set(stems(query))];
  const sections = SECTIONS.map((section) => {
    const words = stems(`${section.page} ${`${section.heading} `.repeat(HEADING_WEIGHT)}${section.text}`);
    return { ...section, words, counts: asked.map((word) => count(words, word)) };
  });
  const meanLength = sections.reduce((sum, { words }) => sum + words.length, 0) / sections.length;
  const rarity = asked.map((_, i) =>
    Math.log(1 + sections.length / (1 + sections.filter(({ counts }) => counts[i]).length)));

  const score = ({ words, counts, link, heading }) => {
    const damping = 1.2 * (0.5 + (0.5 * words.length) / meanLength);
    const bm25 = counts.reduce((sum, n, i) => sum + (rarity[i] * n) / (n + damping), 0);
    const line = ` ${words.join(" ")} `;
    const neighbours = asked.slice(1).filter((word, i) => line.includes(` ${asked[i]} ${word} `));
    const coverage = counts.filter(Boolean).length / asked.length;
    const teaches = /^\d/.test(link) && !heading.startsWith("Exercise");
    return bm25 * coverage * (1 + NEIGHBOURS_BONUS * neighbours.length) * (teaches ? LESSON_WEIGHT : 1);
  };

  // The run of words that holds the most different words of the query, with those marked.
  const excerpt = ({ text }) => {
    const words = text.split(" ");
    const hits = words.map((word) => stems(word).find((stem) => asked.includes(stem)));
    const worth = hits.map((hit, i) => (hit ? new Set(hits.slice(i, i + EXCERPT_WORDS - 8)).size : 0));
    const start = Math.max(0, worth.indexOf(Math.max(...worth)) - 8);
    const end = start + EXCERPT_WORDS;
    const shown = words.slice(start, end).flatMap((word, i) => [hits[start + i] ? element("mark", word) : word, " "]);
    return element("p", start ? "… " : "", ...shown, end < words.length ? "…" : "");
  };

  return sections
    .filter(({ counts }) => counts.some(Boolean))
    .map((section) => ({ ...section, score: score(section) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, SHOWN)
    .map((section) => {
      const { page, heading } = section;
      const link = element("a", page === heading ? page : `${page} › ${heading}`);
      link.href = section.link;
      return element("li", link, excerpt(section));
    });
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

document.addEventListener("DOMContentLoaded", () => {
  const query = new URLSearchParams(location.search).get("q") ?? "";
  const results = search(query);
  const note = results.length
    ? `The best matches for “${query}”.`
    : `Nothing was found for “${query}”. Check the spelling, or try another word.`;
  document.querySelector(".sidebar-search").value = query;
  document.getElementById("search-results")
    .append(element("h1", "Search"), element("p", note), element("ol", ...results));
});
