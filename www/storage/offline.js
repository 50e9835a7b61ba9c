/**
 * The service worker. Each version of the site has a cache of its own, filled whole or not at all.
 * A page names its code by content, so it can get no other version's.
 */

/** tools/offline.js fills this in. `files` has each address with its hash. */
const SITE = { version: "", files: /** @type {[string, string][]} */ ([]) };
/** On a network that is there but silent, the kept page opens after this long. */
const PATIENCE_MILLISECONDS = 3000;

/** The project's types are a window's, which know nothing of these. @type {any} */
const worker = self;
/** @type {string} */
const scope = worker.registration.scope;
/** Several copies of the site may share a host. */
const prefix = `hardlabel ${scope} `;

/** The latest first. */
const versions = async () =>
  (await caches.keys()).filter((name) => name.startsWith(prefix)).reverse();

/** The hashes refuse a host that is halfway between two versions. */
async function install() {
  const requests = SITE.files.map(
    ([file, integrity]) => new Request(file, { integrity, cache: "no-cache" }),
  );
  await (await caches.open(prefix + SITE.version)).addAll(requests);
}

/** The browser waits with this until no tab uses the version before. */
async function activate() {
  // A still newer version may be filling its cache.
  const stale = worker.registration.installing ? [] : await versions();
  for (const name of stale) if (name !== prefix + SITE.version) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {string} address */
async function kept(address) {
  for (const cacheName of await versions()) {
    const response = await caches.match(address, { cacheName, ignoreVary: true });
    if (response) return response;
  }
  return undefined;
}

/** What is named by its content never changes. For the rest, the host knows best. @param {Request} request */
async function answer(request) {
  const address = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  const copy = await kept(address).catch(() => undefined);
  if (!copy) return fetch(request);
  if (address.startsWith(`${scope}assets/`)) return copy;
  const fresh = fetch(request).then(
    (response) => (response.status < 500 ? response : copy),
    () => copy,
  );
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, copy));
  return Promise.race([fresh, late]);
}

/** @typedef {{ request: Request, waitUntil(work: unknown): void, respondWith(answer: unknown): void }} Happening */
/** @type {(type: string, react: (event: Happening) => void) => void} */
const on = (type, react) => worker.addEventListener(type, react);

on("install", (event) => event.waitUntil(install()));
on("activate", (event) => event.waitUntil(activate()));
on("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(scope)) event.respondWith(answer(event.request));
});
