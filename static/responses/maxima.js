// Most exams mark many questions out of the same number.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-fills-maxima]")) return;
  const fields = [...target.closest("[data-maxima]").querySelectorAll(".maxima input")];
  for (const field of fields) field.value ||= fields[0].value;
});
