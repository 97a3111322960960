// Times the npm peers on the events that peers.py sends. Only the peer's own call is on the clock.
import { readFileSync } from "node:fs";
import Manager from "tournament-organizer";
import { Swiss } from "tournament-pairings";

function timed(work, summarize) {
  const started = performance.now();
  const result = work();
  const seconds = (performance.now() - started) / 1000;
  return { seconds, output: summarize(result) };
}

function pair(players) {
  return timed(
    () => Swiss(players, request.round),
    (matches) => matches.flatMap((match) => [match.player1, match.player2]).filter(Boolean),
  );
}

function rank({ points, players, rounds }) {
  const own = new Map(players.map((player) => [player.id, []]));
  const matches = rounds.flatMap((results, round) =>
    results.map(([a, b, win, loss, draw], table) => {
      const id = `${round}-${table}`;
      const bye = b === null;
      own.get(a).push({ id, opponent: b, bye, win, loss, draw });
      own.get(b)?.push({ id, opponent: a, bye, win: loss, loss: win, draw });
      const seats = { player1: { id: a, win, loss, draw }, player2: { id: b, win: loss, loss: win, draw } };
      return { id, round: round + 1, match: table + 1, active: false, bye, ...seats, path: {}, meta: {} };
    }),
  );
  const tiebreaks = ["opponent match win percentage", "opponent opponent match win percentage"];
  const event = new Manager().loadTournament({
    id: "benchmark",
    name: "Benchmark",
    status: "stage-one",
    round: rounds.length,
    sorting: "none",
    seating: false,
    scoring: { bestOf: 1, ...points, tiebreaks },
    stageOne: { format: "swiss", rounds: rounds.length + 1 },
    stageTwo: { format: null },
    players: players.map((player) => ({ ...player, name: player.id, value: 0, matches: own.get(player.id), meta: {} })),
    matches,
    meta: {},
  });
  return timed(
    () => event.getStandings(),
    (rows) => Object.fromEntries(rows.map((row) => [row.player.getId(), row.matchPoints])),
  );
}

const request = JSON.parse(readFileSync(0, "utf8"));
const task = { pair, rank }[request.task];
task(structuredClone(request.inputs[0])); // so that the compiler has warmed up
console.log(JSON.stringify(request.inputs.map(task)));
