/** @template Value @param {(storage: Storage) => Value} use */
export function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    // A frame or a private window may refuse storage. A choice then lasts for this visit.
    return undefined;
  }
}
