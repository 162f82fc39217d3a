const form = document.getElementById("mark");
const start = form.elements.points;
const rows = [...form.querySelectorAll(".item")];
const ticks = rows.map((row) => row.querySelector("[name=item]"));
const number = (input) => Number(input.value.replace(",", ".").replace("−", "-"));

// Only a preview: the server works out the score that is stored.
function showScore() {
  const most = Number(form.dataset.most);
  const given = rows.filter((_, at) => ticks[at].checked).map((row) => row.querySelector(".number"));
  const points = [...given, form.elements["points "]].filter((input) => input.value).map(number);
  const text = start.value.trim().toLowerCase();
  const deducts = !text && points.some((each) => each < 0) && points.every((each) => each <= 0);
  const sum = points.reduce((a, b) => a + b, text === "full" || deducts ? most : number(start));
  const score = Math.round(100 * Math.max(0, Math.min(sum, most))) / 100;
  document.getElementById("score").textContent = (text || points.length) && !isNaN(sum) ? score : "–";
}

function startAt(value) {
  start.value = value;
  ticks.forEach((tick) => (tick.checked = false));
}

const go = (where) => () => form.querySelector(`[name=go][value=${where}]`).click();
// By the key's place, so that they work while the keyboard types Korean.
const keys = {
  Enter: go("unmarked"), KeyJ: go("next"), KeyK: go("previous"), KeyS: go("stay"),
  KeyF: () => startAt("full"), Digit0: () => startAt("0"),
  KeyP: () => { start.focus(); start.select(); },
  KeyA: () => form.elements["points "].focus(),
  KeyC: () => form.elements.comment.focus(),
};
ticks.slice(0, 9).forEach((tick, at) => (keys[`Digit${at + 1}`] = () => tick.click()));

document.addEventListener("keydown", (event) => {
  const key = event.code.replace(/^Numpad(\d)$/, "Digit$1").replace("NumpadEnter", "Enter");
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])");
  const isPressing = key === "Enter" && event.target.matches("a, button, summary");
  if (key === "Escape") event.target.blur();
  if (isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey || !keys[key]) return;
  event.preventDefault();
  keys[key]();
  showScore();
});
form.addEventListener("input", showScore);
showScore();
