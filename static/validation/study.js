// A finished study may bring charts, whose script only a fresh page loads.
document.addEventListener("job-ended", () => location.reload());
