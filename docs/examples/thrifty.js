// Takes a trick that holds points as cheaply as it can; otherwise gives its cheapest card.
const strength = (card) => "24567JQK3A".indexOf(card[0]);

function choose({ legal, trick, trump }) {
  if (legal.includes("switch")) return "switch";
  if (legal.includes("decline")) return "decline";
  const beats = (card, best) => (card[1] === best[1] ? strength(card) > strength(best) : card[1] === trump[1]);
  const cost = (card) => (card[1] === trump[1]) * 100 + strength(card) * 4 + "oceb".indexOf(card[1]);
  const table = trick.map((play) => play.card);
  const best = table.reduce((best, card) => (beats(card, best) ? card : best), table[0]);
  const hasPoints = table.some((card) => "JQK3A".includes(card[0]));
  const taking = hasPoints ? legal.filter((card) => beats(card, best)) : [];
  return (taking.length ? taking : legal).sort((a, b) => cost(a) - cost(b))[0];
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const { turn } = JSON.parse(line);
    if (turn) console.log(JSON.stringify({ move: choose(turn), turn: turn.id }));
  });
