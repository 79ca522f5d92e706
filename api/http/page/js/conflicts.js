// Changing what other phones can change too, without overwriting their work.

/**
 * `send` is given the thing as this phone saw it, and passes its revision on. `basis` picks the part that the
 * change rests on: if only something else has changed since, it is sent again. If not, it fails with `current`.
 */
export async function asSeen(seen, basis, send) {
  try {
    return await send(seen);
  } catch (error) {
    if (error.code !== "stale" || JSON.stringify(basis(error.current)) !== JSON.stringify(basis(seen))) throw error;
    return asSeen(error.current, basis, send);
  }
}
