// Tells a browser that is too old for the page. Not a module, and in the syntax of 2015, so that one can run it.

const hasSheets = "HTMLDialogElement" in window;
if (!("at" in Array.prototype && hasSheets)) {
  const notice = document.createElement("p");
  notice.className = "too-old";
  notice.textContent = "This browser is too old for Table Referee. It takes Chrome 92, Safari 15.4 or Firefox 98.";
  document.body.hidden = true;
  document.documentElement.appendChild(notice);
}
