// Times npm's mental-poker over a 40-card deal: node mental_poker.js FOLDER SEATS
// FOLDER is where it was installed. Prints one deal a line: milliseconds without, then with, the set-up of keys.
const load = require("node:module").createRequire(require("node:path").resolve(process.argv[2], "index.js"));
load("secp256k1/bindings"); // Throws unless the native addon was built.
const poker = load("mental-poker");

const CARDS = 40;
const WARM_UP = 3;
for (let deal = -WARM_UP; deal < 3; deal++) {
  const setUp = performance.now();
  const players = Array.from({ length: Number(process.argv[3]) }, () => poker.createPlayer(poker.createConfig(CARDS)));
  const keys = players.map((player) => player.keyPairs.map((pair) => pair.privateKey));
  let deck = poker.createDeck(players.map((player) => player.cardCodewordFragments));
  const start = performance.now();
  for (const own of keys) deck = poker.encryptDeck(deck.toSorted(() => Math.random() - 0.5), own[CARDS]);
  for (const own of keys) deck = poker.encryptDeck(poker.decryptDeck(deck, own[CARDS]), own);
  deck.forEach((card, position) => poker.decryptCard(card, keys.map((own) => own[position])));
  if (deal >= 0) console.log(performance.now() - start, performance.now() - setUp);
}
