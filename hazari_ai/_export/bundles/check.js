"use strict";
function giveUp() {
  if (document.documentElement.className !== "started") {
    document.documentElement.className = "unsupported";
  }
}
function checkWhole() {
  if (!document.querySelector("#engine + script")) giveUp();
}
window.addEventListener("error", giveUp);
window.addEventListener("load", checkWhole);
