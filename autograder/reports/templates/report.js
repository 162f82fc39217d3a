const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";

  const numeric = header.matches(".ag-num, .exercise");
  const compare = numeric ? (a, b) => parseFloat(a) - parseFloat(b) : collator.compare;
  const rows = [...body.rows].map((row) => [row.cells[header.cellIndex].textContent.trim(), row]);
  // Blank cells go last in both directions: no grade is not a low grade.
  rows.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  body.replaceChildren();
  for (const [, row] of rows) body.append(row);
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentNode));
}

// Without accents, so that "jose" finds José.
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...document.querySelectorAll("#students tbody tr")].map((row) => {
  const texts = [...row.cells].map((cell) => cell.title || cell.textContent);
  return [plain([...texts, row.dataset.ids].join(" ")), row];
});
const box = document.querySelector("#filter");

function filter() {
  const words = plain(box.value).split(/[\s,]+/);
  for (const [text, row] of students) row.hidden = !words.every((word) => text.includes(word));
  document.querySelector("#no-match").hidden = students.some(([, row]) => !row.hidden);
}

box.addEventListener("input", filter);
// After Back, a browser puts the text into the box again, and sends no input event.
addEventListener("pageshow", () => setTimeout(filter));
