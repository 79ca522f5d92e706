// The words, in the open sheet or else on the screen, that break in two, stick out of their box or are cut off.

/** @returns {string[]} */
() => {
  /** @type {(word: DOMRect, holder: Element) => boolean} */
  function isCutOff(word, holder) {
    for (let box = holder; box !== document.documentElement; box = box.parentElement) {
      const [style, room] = [getComputedStyle(box), box.getBoundingClientRect()];
      const holdsIt = style.overflowX === "hidden" || box.matches("button, a, .card, .question, .tabs, .call-bar");
      const slack = word.height / 5; // a line's box is taller than its letters
      const outside =
        word.left < room.left - 1 ||
        word.right > room.right + 1 ||
        word.top < room.top - slack ||
        word.bottom > room.bottom + slack;
      if (holdsIt && outside) return true;
    }
    return word.left < -1 || word.right > innerWidth + 1;
  }

  const texts = document.createTreeWalker(document.querySelector("dialog[open]") ?? document.body, NodeFilter.SHOW_TEXT);
  const found = [];
  while (texts.nextNode()) {
    const [text, holder] = [texts.currentNode, texts.currentNode.parentElement];
    if (!holder.checkVisibility() || holder.closest(".unseen, svg")) continue;
    for (const word of text.data.matchAll(/[A-Za-z0-9]+/g)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const [first, second] = [...range.getClientRects()].filter((box) => box.width);
      const breaks = second?.top > first?.top && !text.data.includes("127.0.0.1"); // an address may break anywhere
      if (first && (breaks || isCutOff(first, holder))) found.push(word[0]);
    }
  }
  return found;
};
