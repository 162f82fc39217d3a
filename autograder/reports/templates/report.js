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

const plain = (text) => text.normalize("NFC").toLowerCase();
const students = [...document.querySelectorAll("#students tbody tr")].map((row) => {
  const texts = [...row.cells].map((cell) => cell.title || cell.textContent);
  return [plain(texts.join(" ")), row];
});
document.querySelector("#filter").addEventListener("input", ({ target }) => {
  const wanted = plain(target.value.trim());
  for (const [text, row] of students) row.hidden = !text.includes(wanted);
});
