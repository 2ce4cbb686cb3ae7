// Hands the link's ticket to the server in a request body, which no access log holds.
// It comes from the link's fragment, or after a reload or Back from what remember.js left in the tab's history.
function follow() {
  const form = document.getElementById("link");
  const ticket = location.hash.slice(1) || history.state?.ticket;
  if (ticket) {
    form.elements.ticket.value = ticket;
    history.replaceState({ ticket }, "", location.pathname);
    form.submit();
  }
}

addEventListener("hashchange", follow);
follow();
