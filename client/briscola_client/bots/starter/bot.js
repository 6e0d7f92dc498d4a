// Standard output is for moves alone. To print anything else, use console.error.
import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const { turn } = JSON.parse(line);
    if (turn) console.log(JSON.stringify({ move: choose(turn), turn: turn.id }));
  });
  console.log(JSON.stringify({ ready: true }));
});

/** @type {Record<string, number>} */
const POINTS = { A: 11, 3: 10, K: 4, Q: 3, J: 2 };
const WEAKEST_FIRST = "24567JQK3A";

/**
 * Return one of the words in view.legal. README.md says what else is in the view.
 * @param {{decision: string, legal: string[], trump: string, trick: {seat: number, card: string}[]}} view
 */
function choose({ decision, legal, trump, trick }) {
  if (decision !== "card") return decision === "answer" ? "decline" : legal[0]; // A switch, a draw offer or a bid.

  const strength = (card = "") => WEAKEST_FIRST.indexOf(card[0]);
  const beats = (card = "", other = "") =>
    card[1] === other[1] ? strength(card) > strength(other) : card[1] === trump[1];
  const cost = (card = "") => strength(card) + (card[1] === trump[1] ? 10 : 0);
  const cheapestFirst = [...legal].sort((one, other) => cost(one) - cost(other));

  const table = trick.map((play) => play.card);
  const points = table.reduce((sum, card) => sum + (POINTS[card[0]] ?? 0), 0);
  if (points < 10) return cheapestFirst[0];
  const best = table.reduce((leader, card) => (beats(card, leader) ? card : leader));
  return cheapestFirst.find((card) => beats(card, best)) ?? cheapestFirst[0];
}
