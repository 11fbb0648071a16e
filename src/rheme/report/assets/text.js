// The listeners sit on the document, so that they also serve reports that are put into the page later.
"use strict";

function light(report, chain) {
  for (const mention of report.querySelectorAll(".lit")) mention.classList.remove("lit");
  if (chain === undefined) return;
  for (const mention of report.querySelectorAll(`.sentence [data-chain="${chain}"]`)) mention.classList.add("lit");
}

function pinnedChain(report) {
  return report.querySelector('.chains [aria-pressed="true"]')?.dataset.chain;
}

function pin(report, chain) {
  const wanted = pinnedChain(report) === chain ? undefined : chain;
  for (const button of report.querySelectorAll(".chains button")) {
    button.setAttribute("aria-pressed", button.dataset.chain === wanted);
  }
  light(report, wanted);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest('.report :is([data-chain], [data-fold], a[href^="#"])');
  if (!target) return;
  const report = target.closest(".report");
  if (target.dataset.chain) {
    pin(report, target.dataset.chain);
  } else if (target.dataset.fold) {
    for (const unit of report.querySelectorAll(".outline details")) unit.open = target.dataset.fold === "none";
  } else {
    // The address is left alone: it may name the open text, and in a notebook's frame it is the notebook's.
    event.preventDefault();
    const sentence = report.querySelector(target.getAttribute("href"));
    sentence.focus({ preventScroll: true });
    sentence.scrollIntoView();
  }
});

for (const type of ["pointerover", "pointerout"]) {
  document.addEventListener(type, (event) => {
    const button = event.pointerType === "mouse" && event.target.closest(".chains button");
    if (!button) return;
    const report = button.closest(".report");
    light(report, type === "pointerover" ? button.dataset.chain : pinnedChain(report));
  });
}
