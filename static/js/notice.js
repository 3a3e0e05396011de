// The one place where a refusal or a warning is shown.

const box = document.getElementById("notice");

export function clearNotice() {
  box.replaceChildren();
}

// `buttons` maps a button's words to what it does.
export function showNotice(text, buttons = {}) {
  const words = document.createElement("span");
  words.textContent = text;
  box.replaceChildren(words);
  for (const [label, act] of Object.entries({ ...buttons, Dismiss: () => {} })) {
    const button = document.createElement("button");
    button.className = "button small";
    button.textContent = label;
    button.onclick = () => {
      clearNotice();
      act();
    };
    box.append(button);
  }
}
