// Fill the page from the top down.

async function showReport() {
  document.title = `${report.model} · textgraph report`;
  document.getElementById("about").textContent = [
    `Model ${report.model}`,
    counted(report.rows, "text"),
    `${count(report.labelled)} labelled`,
    counted(report.classes.length, "class", "classes"),
  ].join(" · ");
  document.getElementById("footer").append(
    element("p", {}, report.notes.join(" ")),
    element("p", {}, `Made by textgraph ${report.version}. This file holds texts from the corpus.`));
  const sections = {
    scores: showScores,
    confusion: showConfusion,
    learning: showLearning,
    review: showReview,
    classes: showClasses,
    map: showMap,
    network: showNetwork,
  };
  for (const [id, show] of Object.entries(sections)) {
    await show(document.getElementById(id));
    await new Promise((resume) => setTimeout(resume)); // lets the browser paint what is ready
  }
  document.body.dataset.ready = "true";
}

showReport();
