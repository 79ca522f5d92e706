// Who is ahead.

/** Best first: by counters, then by clears, then by fewest attempts. `span` is "this_game" or "all_time". */
export function ranked(players, span) {
  const tally = (player) => player.jumps[span];
  const triedAtAll = (player) => Math.sign(tally(player).attempts);
  return players
    .filter((player) => !player.away || triedAtAll(player) || player.flips[span].flips > 0)
    .sort(
      (a, b) =>
        tally(b).counters - tally(a).counters ||
        tally(b).clears - tally(a).clears ||
        triedAtAll(b) - triedAtAll(a) ||
        tally(a).attempts - tally(b).attempts,
    );
}
