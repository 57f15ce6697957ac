// Comforts only: every page also works without this.

const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const announce = (text) => (byId("announcer").textContent = text);

async function fetchPage(address, options = {}) {
  const response = await fetch(address, { ...options, headers: { "X-Requested-With": "fetch" } });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Parts with data-live wait for a job. With "page", all else depends on its result too.
async function followJobs() {
  for (let wait = 250; document.querySelector("[data-live]"); wait = Math.min(1.5 * wait, 2000)) {
    await pause(wait);
    const fresh = await fetchPage(location.href).catch(() => null);
    if (!fresh) continue;
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      const hasEnded = !next?.hasAttribute("data-live");
      if (hasEnded && part.dataset.live === "page") return location.reload();
      if (!next) {
        part.textContent = "This could not be updated. Reload the page.";
        part.removeAttribute("data-live");
      } else if (!next.isEqualNode(part)) {
        part.replaceWith(next);
        const heading = next.querySelector("h2");
        if (hasEnded && heading) announce(`${heading.textContent}: done`);
      }
    }
  }
}

function helpToChoose(form) {
  const boxes = [...form.querySelectorAll("input[name=id]")];
  const all = byId("choose-all");
  const update = () => {
    const count = boxes.filter((box) => box.checked).length;
    all.checked = count === boxes.length;
    all.indeterminate = count > 0 && !all.checked;
    byId("count").textContent = count ? `${count} chosen` : "Choose all";
    byId("actions").hidden = count === 0;
  };
  all.parentElement.hidden = false;
  all.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
  form.addEventListener("change", update);
  addEventListener("pageshow", () => setTimeout(update));
  update();
}

function helpToEdit(form) {
  const text = byId("text");
  const findings = byId("findings");
  const numberLines = () => {
    const count = text.value.split("\n").length;
    text.rows = Math.max(12, count + 1);
    const numbers = Array.from({ length: count }, (_, index) => {
      const number = document.createElement("div");
      const notice = findings.querySelector(`[data-line="${index + 1}"]`)?.closest(".notice");
      number.textContent = index + 1;
      if (notice) number.className = notice.classList.contains("problem") ? "problem" : "warning";
      return number;
    });
    byId("gutter").replaceChildren(...numbers);
  };
  text.addEventListener("input", async () => {
    const typed = text.value;
    numberLines();
    await pause(600);
    if (text.value !== typed) return;
    const body = new URLSearchParams(new FormData(form));
    const page = await fetchPage(form.action, { method: "POST", body }).catch(() => null);
    const found = page?.getElementById("findings");
    if (text.value !== typed) return;
    findings.replaceChildren(...(found?.childNodes ?? ["It could not be checked just now."]));
    // The server drops any heading, and counts the lines without it.
    const linesIn = (area) => area.value.trimEnd().split("\n").length;
    const dropped = found ? linesIn(text) - linesIn(page.getElementById("text")) : 0;
    for (const link of findings.querySelectorAll("[data-line]")) {
      link.dataset.line = Number(link.dataset.line) + dropped;
      link.textContent = `Line ${link.dataset.line}`;
    }
    numberLines();
  });
  findings.addEventListener("click", (event) => {
    const { line, column } = event.target.dataset;
    if (!line) return;
    event.preventDefault();
    const before = text.value.split("\n").slice(0, line - 1);
    const place = before.join("").length + before.length + Math.max(0, column - 1);
    text.focus();
    text.setSelectionRange(place, place);
  });
  numberLines();
}

// A session may end while a rule is being written.
function keepDraft(form) {
  const { text, base, restore } = form.elements;
  const key = `draft ${base.value}`;
  const kept = sessionStorage.getItem(key);
  const isFresh = location.pathname === "/editor" && !location.search.includes("job=");
  restore.hidden = !isFresh || !kept || kept.trim() === text.value.trim();
  restore.addEventListener("click", () => {
    text.value = kept;
    text.dispatchEvent(new Event("input"));
    text.focus();
  });
  text.addEventListener("input", () => {
    sessionStorage.setItem(key, text.value);
    restore.hidden = true;
  });
}

function followSlider(form) {
  const rows = [...form.querySelectorAll("tbody tr")];
  form.addEventListener("input", ({ target }) => {
    const row = rows.find((one) => one.cells[0].textContent === target.value);
    for (const figure of form.querySelectorAll("[data-cell]")) {
      figure.textContent = row.cells[figure.dataset.cell].textContent;
    }
    history.replaceState(null, "", `?threshold=${target.value}#threshold`);
  });
}

function limitUpload(input) {
  input.addEventListener("change", () => {
    const isTooLarge = input.files[0]?.size > input.dataset.megabytes * 2 ** 20;
    input.setCustomValidity(isTooLarge ? `A message may have ${input.dataset.megabytes} MB.` : "");
    input.reportValidity();
  });
}

// A second click must not do a thing twice.
addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (form.hasAttribute("aria-busy")) event.preventDefault();
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), 5000);
});

// Shared addresses then have only the fields that were filled in.
addEventListener("formdata", ({ target, formData }) => {
  if (target.getAttribute("role") !== "search") return;
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  const menu = document.querySelector(".menu[open]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});

document.querySelectorAll("#chosen").forEach(helpToChoose);
document.querySelectorAll("#editor").forEach(helpToEdit);
document.querySelectorAll("#editor").forEach(keepDraft);
if (location.pathname.startsWith("/rules/") && document.querySelector(".ok[data-notice]")) {
  sessionStorage.clear();
}
document.querySelectorAll("#threshold").forEach(followSlider);
document.querySelectorAll("[data-megabytes]").forEach(limitUpload);
// The way back from a message leads to the search that found it.
if (location.pathname === "/messages") sessionStorage.setItem("search", location.search);
for (const crumb of document.querySelectorAll(".crumb[href='/messages']")) {
  crumb.search = sessionStorage.getItem("search") ?? "";
}
// A screen reader does not read out what a page was loaded with.
document.querySelector("[data-notice]")?.focus();
followJobs();
