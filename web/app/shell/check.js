// Runs before the app, in syntax that the oldest browsers read. If the app cannot even be parsed,
// or fails as it starts, the page says so and is not left blank.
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
