// Sortable, searchable tables. Cells are set as text, never as HTML.
const PAGE = 50;
const data = JSON.parse(document.getElementById("data").textContent);
const links = new Map(data.links);
const collator = new Intl.Collator(undefined, { numeric: true });

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function compare(a, b) {
  if (typeof a === "string" && typeof b === "string") return collator.compare(a, b);
  return (typeof a === "number" ? a : -1) - (typeof b === "number" ? b : -1);
}

function table(place, { columns, rows }) {
  if (!rows.length) return add(place, "p", { textContent: "None." });
  const search = add(add(add(place, "p"), "label", { textContent: `Search ${place.dataset.name} ` }), "input", { type: "search" });
  const grid = add(add(place, "div", { className: "scroll" }), "table");
  const header = add(add(grid, "thead"), "tr");
  const body = add(grid, "tbody");
  const footer = add(place, "p");
  const count = add(footer, "span", { role: "status" });
  const more = add(footer, "button", { textContent: "Show more" });
  let shown = PAGE;

  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const found = rows.filter((row) => row.join("\n").toLowerCase().includes(wanted));
    body.replaceChildren();
    for (const [student, ...cells] of found.slice(0, shown)) {
      const line = add(body, "tr");
      const link = links.has(student) ? { href: links.get(student) } : {};
      add(add(line, "td"), "a", { textContent: student, dir: "auto", ...link });
      for (const cell of cells) add(line, "td", { textContent: cell ?? "", dir: "auto" });
    }
    count.textContent = `${Math.min(shown, found.length)} of ${found.length} shown. `;
    more.hidden = shown >= found.length;
  }

  columns.forEach((name, column) => {
    const heading = add(header, "th", { scope: "col" });
    add(heading, "button", { textContent: name }).onclick = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of header.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      rows.sort((a, b) => sign * compare(a[column], b[column]));
      draw();
    };
  });
  search.oninput = () => ((shown = PAGE), draw());
  more.onclick = () => ((shown *= 3), draw());
  draw();
}

for (const [id, content] of Object.entries(data.tables)) table(document.getElementById(id), content);
