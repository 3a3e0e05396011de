// Shows a face as it is being picked. The form works without this.

const PREVIEW_PIXELS = 512;
const picker = document.querySelector(".face-picker");
const token = picker.querySelector(".token");
const stored = token.querySelector("img");
const note = picker.querySelector("[data-upload-note]");
const field = (name, state = "") => picker.querySelector(`[name="face-${name}"]${state}`);

function showChoices() {
  const [icon, colour] = [field("icon", ":checked"), field("colour", ":checked")];
  if (icon) token.querySelector(".icon").replaceWith(icon.nextElementSibling.cloneNode(true));
  if (colour) token.className = token.className.replace(/tint-\w+/, `tint-${colour.value}`);
  if (stored) stored.hidden = field("remove").checked || field("upload").files.length > 0;
}

async function showUpload() {
  const [file] = field("upload").files;
  token.querySelector("canvas")?.remove();
  note.textContent = "";
  const picture = file && (await createImageBitmap(file).catch(() => null));
  if (!file || file !== field("upload").files[0]) return;
  if (!picture) {
    // Most browsers cannot read HEIC.
    note.textContent = "This browser has no preview of that file. It is checked when you save.";
    return;
  }
  const scale = PREVIEW_PIXELS / Math.max(picture.width, picture.height);
  const canvas = Object.assign(document.createElement("canvas"), { width: picture.width * scale, height: picture.height * scale });
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  token.append(canvas);
}

// On the window, so that uploads.js has already dropped a file that is too large.
addEventListener("change", ({ target }) => {
  if (!picker.contains(target)) return;
  const [upload, remove] = [field("upload"), field("remove")];
  if (target === remove && remove.checked) upload.value = "";
  if (target === upload && upload.files.length && remove) remove.checked = false;
  if (target === upload || target === remove) showUpload();
  showChoices();
});
// Back fills the form in again.
addEventListener("pageshow", showChoices);
