// The theme follows the device until the switch is pressed. The server reads the cookie, so no page opens in the other one.
const A_YEAR = 365 * 24 * 3600;
const prefersLight = matchMedia("(prefers-color-scheme: light)");

function tintBrowser() {
  document.querySelector('meta[name="theme-color"]').content = getComputedStyle(document.body).backgroundColor;
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-theme-switch]")) return;
  const root = document.documentElement;
  const device = prefersLight.matches ? "light" : "dark";
  const wanted = (root.dataset.theme || device) === "light" ? "dark" : "light";
  root.dataset.theme = wanted === device ? "" : wanted;
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=${A_YEAR}; samesite=lax`;
  tintBrowser();
});

prefersLight.addEventListener("change", tintBrowser);
tintBrowser();
