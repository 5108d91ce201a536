document.addEventListener("job-ended", () => location.reload());
