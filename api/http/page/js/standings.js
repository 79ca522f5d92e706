// Who is ahead, for the phones and the big screen alike.

/**
 * `{player, place}`, best first: by counters, then by clears, then by fewest attempts. Equals share a place, and it
 * takes a counter to have one. A player who is away stays if they have played. `span` is "this_game" or "all_time".
 */
export function standings(players, span) {
  const tally = (player) => player.jumps[span];
  const triedAtAll = (player) => Math.sign(tally(player).attempts);
  const behind = (a, b) =>
    tally(b).counters - tally(a).counters ||
    tally(b).clears - tally(a).clears ||
    triedAtAll(b) - triedAtAll(a) ||
    tally(a).attempts - tally(b).attempts;
  const ranked = players.filter((player) => !player.away || triedAtAll(player) || player.flips[span].flips > 0).sort(behind);
  const placeOf = (player) => 1 + ranked.findIndex((each) => behind(each, player) === 0);
  return ranked.map((player) => ({ player, place: tally(player).counters ? placeOf(player) : "–" }));
}
