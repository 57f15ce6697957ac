// Lays out each document in a frame without scripts, at each width, and tells what a reader sees.
const channels = (color) => color.match(/[\d.]+/g).map(Number);

function backgroundOf(element, view) {
  for (let at = element; at; at = at.parentElement) {
    const style = view.getComputedStyle(at);
    if (style.backgroundImage !== "none") return null;
    const color = channels(style.backgroundColor);
    if (color[3] !== 0) return color[3] === undefined ? color : null;
  }
  return [255, 255, 255];
}

function isClipped(element, view) {
  for (let at = element; at; at = at.parentElement) {
    const style = view.getComputedStyle(at);
    const box = at.getBoundingClientRect();
    const clips = style.overflow !== "visible" && style.display !== "inline" && at.parentElement;
    if (Number(style.opacity) <= 0.05 || (clips && Math.min(box.width, box.height) < 3)) return true;
  }
  return false;
}

function isShown(text, view) {
  const element = text.parentElement;
  const style = view.getComputedStyle(element);
  const range = view.document.createRange();
  range.selectNodeContents(text);
  const boxes = [...range.getClientRects()].filter((box) => box.right > 0 && box.bottom > 0);
  const inControl = element.closest("textarea, select");
  if (inControl ? !inControl.checkVisibility() : boxes.length === 0) return false;
  if (style.visibility !== "visible" || parseFloat(style.fontSize) < 3) return false;
  const color = channels(style.color);
  const behind = backgroundOf(element, view);
  const blends = behind && behind.every((value, i) => Math.abs(value - color[i]) <= 16);
  return !(color[3] <= 0.05 || blends || isClipped(element, view));
}

function read(html, widths) {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-same-origin";
  document.body.append(frame);
  const page = frame.contentDocument;
  // Unlike srcdoc, this keeps quirks mode.
  page.write(html);
  page.close();
  const texts = [];
  const walker = page.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode);
  const shown = new Set();
  for (const width of widths) {
    frame.style.width = `${width}px`;
    frame.getBoundingClientRect();
    texts.filter((text) => isShown(text, frame.contentWindow)).forEach((text) => shown.add(text));
  }
  const links = [...page.links].filter((link) => /^https?:$/.test(link.protocol));
  const result = {
    shown: texts.filter((text) => shown.has(text)).map((text) => text.data),
    hosts: links.map((link) => link.hostname),
  };
  frame.remove();
  return result;
}

window.readAll = (documents, widths) => documents.map((html) => read(html, widths));
