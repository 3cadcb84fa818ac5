// A briefing's settings. The form sends its topics in the order in which they stand.
document.addEventListener("click", ({ target }) => {
  const button = target.closest(".sections [data-move]");
  if (!button) return;
  const row = button.closest("li");
  if (button.dataset.move === "up") row.previousElementSibling?.before(row);
  else row.nextElementSibling?.after(row);
  button.focus();
});
