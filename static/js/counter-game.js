// The table counter's arithmetic, from a profile's definition alone (see apps/rules/aids/parts.py).
//
// A match is { games, sides, values, ending }: the finished games, each seat's side, each seat's numbers
// (null until the game is set up), and how this game ended. Nothing here changes a match in place.

export const SEATS = [0, 1];
export const NEW_MATCH = { games: [], sides: ["", ""], values: null, ending: null };

export const belongsTo = (part, side) => !part.side || part.side === side;
export const numberOf = (bound, values) => (typeof bound === "string" ? values[bound] : bound);
const gaugesOf = (rules, side) => rules.gauges.filter((gauge) => belongsTo(gauge, side));

export function begin(rules, match, sides, starts) {
  const values = SEATS.map((seat) =>
    Object.fromEntries(gaugesOf(rules, sides[seat]).map(({ key, start }) => [key, start ?? starts[seat][key]])),
  );
  return { ...match, sides, values, ending: null };
}

function holds({ gauge, at_least: least, at_most: most }, values) {
  return (
    (least !== null && values[gauge] >= numberOf(least, values)) ||
    (most !== null && values[gauge] <= numberOf(most, values))
  );
}

const endingBy = ({ wins, way, reason }, seat) => ({ winner: wins ? seat : 1 - seat, way, reason, seat });

// Gives null for changes that cannot be made.
export function change(rules, match, seat, changes) {
  const before = match.values[seat];
  const after = { ...before };
  for (const { gauge: key, by = 0, to = null, if_short: ifShort } of changes) {
    const gauge = gaugesOf(rules, match.sides[seat]).find((found) => found.key === key);
    after[key] = to ?? after[key] + by;
    if (after[key] < 0 && !gauge.may_be_negative) return ifShort ? { ...match, ending: endingBy(ifShort, seat) } : null;
    if (Math.abs(after[key]) > rules.largest_count) return null;
  }
  // Only crossing a bound ends the game, so players who chose to play on are not asked at every tap.
  const reached = rules.endings.find((ending) => holds(ending, after) && !holds(ending, before));
  const values = SEATS.map((each) => (each === seat ? after : match.values[each]));
  return { ...match, values, ending: reached ? endingBy(reached.verdict, seat) : null };
}

// A game that time cut short is no game of the score.
export function gamesOf({ games, ending, sides }) {
  return ending && !ending.isUnfinished ? [...games, { winner: ending.winner, way: ending.way, sides }] : games;
}

export function nextGame(table, match) {
  const sides = table.swaps_sides ? [...match.sides].reverse() : match.sides;
  return { games: gamesOf(match), sides, values: null, ending: null };
}

// The near seat's wins, the far seat's, and drawn games.
export function scoreOf(match) {
  return [...SEATS, null].map((winner) => gamesOf(match).filter((game) => game.winner === winner).length);
}

// Null while the match goes on.
export function resultOf(table, match) {
  if (!match.ending) return null;
  const score = scoreOf(match);
  const gamesLeft = table.most_games - gamesOf(match).length;
  const isLast = match.ending.isLast || gamesLeft <= 0;
  if (table.swaps_sides) {
    // Each game gives points, so all are played, and one that was not finished is drawn.
    const winner = SEATS.find((seat) => score[seat] > score[1 - seat]) ?? null;
    return isLast ? { winner, score: [score[0], score[1], score[2] + gamesLeft] } : null;
  }
  // Only reaching the wins needed takes the match: 1–0 at time is a draw (§5.6).
  const winner = SEATS.find((seat) => score[seat] >= table.wins_needed) ?? null;
  return isLast || winner !== null ? { winner, score } : null;
}

// As in "a:flatline,b" (see games_text in apps/pairings/scores/games.py). Swapped sides go in the order of the sides.
function gamesText(rules, table, match) {
  const played = gamesOf(match);
  const drawn = { winner: null };
  const onSide = ({ key }) => played.find(({ sides }) => sides[0] === key) ?? drawn;
  const textOf = ({ winner, way: key, sides }) => {
    const way = rules.ways_to_win.find((found) => found.key === key);
    // The server would refuse the whole report for a way that the side it knows cannot win by.
    const isTold = way && (!way.side || table.swaps_sides || sides[0] === table.side);
    return (["a", "b"][winner] ?? "d") + (isTold ? `:${key}` : "");
  };
  if (table.swaps_sides) return rules.sides.map(onSide).map(textOf).join();
  return played.some(({ way }) => way) ? played.map(textOf).join() : "";
}

// The fields of the player's own report form, from the near seat's side (see Said).
export function reportOf(rules, table, match) {
  const { winner, score } = resultOf(table, match);
  const outcome = ["win", "loss"][winner] ?? "draw";
  const said = [outcome, ...(table.most_games > 1 ? score : [])].join("-");
  return { match: table.match, result: [said, gamesText(rules, table, match)].filter(Boolean).join(".") };
}

// Whether a match that was kept in the browser can be played on with these rules.
export function fits(rules, match) {
  const sides = rules.sides.length ? rules.sides.map(({ key }) => key) : [""];
  const isWhole = (seat) =>
    sides.includes(match.sides[seat]) &&
    gaugesOf(rules, match.sides[seat]).every(({ key }) => Number.isInteger(match.values[seat]?.[key]));
  return Array.isArray(match?.games) && Array.isArray(match.sides) && (match.values ? SEATS.every(isWhole) : !match.ending);
}
