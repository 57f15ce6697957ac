"use strict";

const table = document.getElementById("rules");
const search = document.getElementById("search");
const rows = Array.from(table.tBodies[0].rows);
const headings = Array.from(table.tHead.rows[0].cells);

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
}

function sortBy(heading) {
  const numeric = heading.classList.contains("number");
  const first = numeric ? "descending" : "ascending";
  const second = numeric ? "ascending" : "descending";
  const order = heading.getAttribute("aria-sort") === first ? second : first;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order);

  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => parseFloat(text(row)) || 0;
  const blank = (row) => (text(row) === "" ? 1 : 0);
  const compare = (a, b) => (numeric ? number(a) - number(b) : text(a).localeCompare(text(b)));
  const sign = order === "ascending" ? 1 : -1;
  rows.sort((a, b) => blank(a) - blank(b) || sign * compare(a, b));
  rows.forEach((row) => table.tBodies[0].append(row));
  table.parentElement.scrollTop = 0;
}

search.addEventListener("input", filter);
headings.forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
// Going back refills the box after the page is shown, and with no event.
window.addEventListener("pageshow", () => setTimeout(filter));
filter();
