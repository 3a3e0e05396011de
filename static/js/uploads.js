// A browser drops the connection, and the server's reason with it, when an upload is refused half way.

export function checkUploadSizes(explain) {
  document.addEventListener("change", ({ target }) => {
    const size = [...(target.files ?? [])].reduce((total, file) => total + file.size, 0);
    if (!(size > target.dataset.mostBytes)) return;
    target.value = "";
    explain(target, target.dataset.tooLarge);
  });
}
