// Makes a reload or Back ask the server afresh, so that neither repeats a decision nor shows a stale question.
const { ticket, home, review } = document.currentScript.dataset;
history.replaceState({ ticket }, "", home);
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Keeps what became of the task up to date, asking ever less often, until the task has ended.
async function refresh(pause) {
  const shown = document.querySelector("#progress[data-unfinished]");
  if (!shown) return;
  await new Promise((resume) => setTimeout(resume, pause));
  try {
    const answer = await fetch(review, { method: "POST", body: new URLSearchParams({ ticket }) });
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("progress");
    if (fresh) shown.replaceWith(fresh);
  } catch {
    // The server is away for the moment.
  }
  refresh(Math.min(pause * 1.3, 30000));
}

refresh(1000);
