/** @file The address holds what the page shows, so that links and the back button work. */

/** @typedef {Record<string, string | undefined>} Place */

/** @param {Place} place */
export function href(place) {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(place)) {
    if (value) params.set(name, value);
  }
  return `?${params}`;
}

/** @returns {Place} */
export function here() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

/** @param {string} address */
export function go(address) {
  const isNew = address !== (location.search || "?");
  history[isNew ? "pushState" : "replaceState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  if (isNew) scrollTo(0, 0);
}

/**
 * Calls `show` whenever the address changes. Links within the page change it without a reload.
 * @param {() => void} show
 */
export function follow(show) {
  addEventListener("popstate", show);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest('a[href^="?"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "?");
  });
}
