const element = (id) => document.getElementById(id);
const [form, editor, menu] = ["draft", "text", "texts"].map(element);

let drafts = [{ text: "" }]; // the texts of the open file
let draft = drafts[0];
let shown; // what the report on the page was made from
let pending;
let edited = false;

const hasEdits = () => edited && (drafts.length > 1 || editor.value.trim() !== "");

function complain(message) {
  element("problem").textContent = message;
  element("problem").hidden = !message;
}

function showState(message) {
  const stale = shown && (shown.text !== editor.value || shown.model !== element("model").value);
  const state = message ?? (stale ? "This report is out of date. Press Check, or Ctrl+Enter." : "");
  if (element("status").textContent !== state) element("status").textContent = state;
}

/** The body of the answer. There is none if the call failed, or if a later one took its place. */
async function post(address, body, type, activity) {
  pending?.abort();
  const call = (pending = new AbortController());
  complain("");
  showState(activity);
  element("result").ariaBusy = "true";
  try {
    const response = await fetch(address, { method: "POST", body, headers: { "Content-Type": type }, signal: call.signal });
    const answer = await response.text();
    if (response.ok) return answer;
    const json = response.headers.get("Content-Type") === "application/json";
    complain(`${json ? JSON.parse(answer).detail : `the server failed with status ${response.status}`}.`);
  } catch {
    if (!call.signal.aborted) complain("The server does not answer. Your text is still here; is rheme serve running?");
  } finally {
    if (pending === call) {
      element("result").ariaBusy = "false";
      showState();
    }
  }
}

/** Offsets count code points, and JavaScript counts UTF-16 units. */
const excerpt = (characters, start, end) => characters.slice(start, end).join("");

/** A Word file's headings and list items are plain lines in the editor, so they are known again by their words. */
function asidesOf(text) {
  const spans = [];
  let start = 0;
  for (const line of draft.asideLines?.size ? text.split("\n") : []) {
    const end = start + [...line].length;
    if (line.trim() && draft.asideLines.has(line.trim())) spans.push([start, end]);
    start = end + 1;
  }
  return spans;
}

function draftOf({ id, text, asides }) {
  const characters = asides.length ? [...text] : [];
  const lines = asides.flatMap(([start, end]) => excerpt(characters, start, end).split("\n"));
  return { id, text, asideLines: new Set(lines.map((line) => line.trim())) };
}

async function check() {
  const asked = { draft, text: editor.value, model: element("model").value };
  if (!asked.text.trim()) return complain("There is no text to check yet.");
  const body = JSON.stringify({ id: draft.id, text: asked.text, model: asked.model, asides: asidesOf(asked.text) });
  const html = await post("api/report", body, "application/json", "Reading your text…");
  if (!html) return;
  const report = new DOMParser().parseFromString(html, "text/html").querySelector(".report");
  for (const reason of report.querySelectorAll(".reason")) {
    reason.append(Object.assign(document.createElement("button"), { type: "button", textContent: "Edit" }));
  }
  element("report").replaceChildren(report);
  const before = shown?.draft === asked.draft && shown.model === asked.model && shown.score;
  shown = { ...asked, html, score: report.dataset.score };
  element("save").hidden = false;
  const verdict =
    shown.score && `The score ${before ? `was ${before}, and is now ${shown.score}` : `is ${shown.score}. Revise the text and check again to compare`}.`;
  showState(asked.text === editor.value ? verdict : undefined);
  if (element("result").offsetTop > form.offsetTop) element("result").scrollIntoView();
}

function choose(index) {
  draft.text = editor.value;
  draft = drafts[index];
  editor.value = draft.text;
  editor.setSelectionRange(0, 0);
  editor.scrollTop = 0;
  return check();
}

async function openFile(files) {
  if (files.length !== 1) return complain("Drop one file at a time. For a whole folder, use the command rheme report.");
  const [file] = files;
  if (file.size > form.dataset.bytes) return complain(`The file is larger than this server's limit of ${form.dataset.megabytes} MiB.`);
  const answer = await post(`api/read?name=${encodeURIComponent(file.name)}`, file, "application/octet-stream", "Opening the file…");
  if (!answer || (hasEdits() && !confirm("Replace the text in the editor? Your changes are not saved anywhere."))) return;
  const { texts, failures } = JSON.parse(answer);
  drafts = texts.map(draftOf);
  menu.replaceChildren(...drafts.map(({ id }) => new Option(id)));
  menu.hidden = drafts.length < 2;
  edited = false;
  await choose(0);
  if (failures.length) complain(`Rows that could not be read: ${failures.length}. The first is ${failures[0]}.`);
}

function select(sentence) {
  const characters = [...shown.text];
  const [start, end] = sentence.dataset.span.split(" ").map(Number);
  const words = excerpt(characters, start, end);
  let at = excerpt(characters, 0, start).length;
  if (!editor.value.startsWith(words, at)) at = editor.value.indexOf(words);
  if (at < 0) return complain("That sentence has changed since the last check.");
  // A browser scrolls to the caret when the editor gains the focus, and not to a selection.
  editor.setSelectionRange(at, at);
  editor.focus();
  editor.setSelectionRange(at, at + words.length);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
editor.addEventListener("input", () => {
  edited = true;
  // An emptied editor starts a new text, which must not carry the name of the file before it.
  if (!editor.value && drafts.length === 1) drafts = [(draft = { text: "" })];
  showState();
});
element("model").addEventListener("change", () => editor.value.trim() && check());
menu.addEventListener("change", () => choose(menu.selectedIndex));
element("open").addEventListener("click", () => element("file").click());
element("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await openFile(target.files);
  target.value = "";
});
element("report").addEventListener("click", ({ target }) => {
  if (target.matches(".reason button")) select(target.closest("li"));
});
element("save").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([shown.html], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: `${shown.draft.id ?? "text"}.report.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files);
  });
}
// The text is stored nowhere, so leaving the page would lose it.
addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault());
