const overview = document.getElementById("overview");
const opened = document.getElementById("opened");
const articles = document.getElementById("articles");
const rows = document.querySelector("#texts tbody");
const overviewTitle = document.title;
let openLink;

const shownLinks = () => [...rows.querySelectorAll('tr:not([hidden]) a[href^="#"]')];

function unpack(link) {
  const packed = document.getElementById(`packed-${link.hash.slice(1)}`).textContent;
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function display(html) {
  articles.innerHTML = html;
  overview.hidden = Boolean(html);
  opened.hidden = !html;
}

async function followAddress() {
  const hash = location.hash;
  const link = [...rows.querySelectorAll('a[href^="#"]')].find((link) => link.hash === hash);
  const html = link ? await unpack(link) : "";
  if (hash !== location.hash) return;
  display(html);
  document.title = link ? `${link.textContent} · rheme` : overviewTitle;
  if (link) {
    const links = shownLinks();
    for (const [id, step] of [["previous", -1], ["next", 1]]) {
      const neighbour = links[links.indexOf(link) + step];
      document.getElementById(id).removeAttribute("href");
      if (neighbour) document.getElementById(id).href = neighbour.hash;
    }
    // Whoever is stepping through the texts keeps the focus on the link that they press.
    if (!document.activeElement.matches("#opened nav a[href][id]")) articles.querySelector("h1").focus();
    scrollTo(0, 0);
  } else {
    openLink?.focus();
  }
  openLink = link;
}

function sortBy(button) {
  const heading = button.parentElement;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = button.dataset.sort === "number" ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const keyed = [...rows.rows].map((row) => ({ row, key: row.cells[heading.cellIndex].dataset.key }));
  // A row without a value stays at the bottom either way.
  keyed.sort((a, b) => (a.key === undefined) - (b.key === undefined) || (a.key === undefined ? 0 : sign * compare(a.key, b.key)));
  rows.replaceChildren();
  for (const { row } of keyed) rows.append(row);
}

for (const button of document.querySelectorAll("[data-sort]")) button.addEventListener("click", () => sortBy(button));

document.getElementById("filter").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  const all = [...rows.rows];
  for (const row of all) row.hidden = !row.cells[0].dataset.key.toLowerCase().includes(wanted);
  document.getElementById("shown").textContent = wanted && `${all.filter((row) => !row.hidden).length} of ${all.length}`;
});

document.getElementById("print-all")?.addEventListener("click", async () => {
  display((await Promise.all(shownLinks().map(unpack))).join(""));
  // These copies are for writers, who need the text and its links more than its tree.
  for (const part of articles.querySelectorAll(".part")) part.open = false;
  addEventListener("afterprint", () => display(""), { once: true });
  print();
});

addEventListener("hashchange", followAddress);
followAddress();
