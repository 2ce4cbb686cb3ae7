// Hands the link's fragment to the server in a request body, which no access log holds.
function follow() {
  const form = document.getElementById("link");
  if (location.hash.length > 1) {
    form.elements.ticket.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    form.submit();
  }
}

addEventListener("hashchange", follow);
follow();
