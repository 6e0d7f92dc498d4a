// Plays two tables at once against a node's bots, and goes on if the node restarts.
//
//     node client.js ADDRESS TOKEN_FILE PROTOS
//
// `briscola node --json` prints the three, as `player`, `token_file` and `protos`.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { credentials, loadPackageDefinition, status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

/** @typedef {import("@grpc/grpc-js").ServiceError} ServiceError */
/** @typedef {{token: string}} Ticket */

const TABLES = 2;
const RETRY_MS = 1000;

const [address, tokenFile, protos] = process.argv.slice(2);
const owner = readFileSync(tokenFile, "utf8").trim();
const definition = loadSync("briscola/v1/player.proto", { includeDirs: [protos], keepCase: true, defaults: true });
// The service is read from the .proto files as the program runs, so its messages have no types here.
const { Player } = /** @type {any} */ (loadPackageDefinition(definition)).briscola.v1;
const player = new Player(address, credentials.createInsecure(), { "grpc.max_reconnect_backoff_ms": RETRY_MS });

/** @type {(method: string, request: object) => Promise<any>} */
const call = (method, request) =>
  new Promise((resolve, reject) => {
    /** @type {(error: ServiceError | null, response: object) => void} */
    const answered = (error, response) => (error ? reject(error) : resolve(response));
    player[method](request, answered);
  });

/** A refusal's code, such as "stale_turn". docs/refusals.md lists them. */
const codeOf = (/** @type {unknown} */ error) => /** @type {ServiceError} */ (error).metadata?.get("briscola-code")[0];

/** The ids of the matches that we have seen to their end. */
const ended = new Set();

/**
 * Our tickets. The client keeps none: the node knows its open tables, and the matches that a restart left unfinished.
 * @returns {Promise<Ticket[]>}
 */
async function tickets() {
  for (const { match_id } of (await call("ListUnfinished", { token: owner })).matches) {
    await call("ResumeTable", { token: owner, match_id });
  }
  const found = [];
  for (const table of (await call("ListOpenTables", { token: owner })).tables) {
    if (!ended.has(table.match_id)) found.push(table.clients[0].ticket);
  }
  while (found.length + ended.size < TABLES) {
    found.push((await call("CreateTable", { token: owner, bots: ["greedy"], settings: { rounds: 2 } })).ticket);
  }
  return found;
}

/** @param {Ticket} ticket */
async function play({ token }) {
  let matchId = "";
  // From 0, because the events' numbers start again when the node does. Turns that have closed are left out.
  for await (const { event } of player.Events({ token, after: 0 })) {
    if (event.seated) matchId = event.seated.match_id;
    const table = matchId.slice(0, 8);
    if (event.turn) {
      const move = event.turn.legal[0];
      try {
        await call("Send", { token, move, turn: event.turn.id });
        console.log(`${table} ${move}`);
      } catch (error) {
        if (codeOf(error) !== "stale_turn") throw error; // The turn clock was quicker, which is no fault.
      }
    } else if (event.match_ended) {
      ended.add(matchId);
      console.log(`${table} ${event.match_ended.reason}: ${event.match_ended.sentences.join(" ")}`);
    }
  }
  if (ended.has(matchId)) await call("Leave", { token });
}

while (ended.size < TABLES) {
  try {
    const failed = (await Promise.allSettled((await tickets()).map(play))).find((one) => one.status === "rejected");
    if (failed) throw failed.reason;
  } catch (error) {
    if (/** @type {ServiceError} */ (error).code !== status.UNAVAILABLE) throw error;
    console.log("The node has gone. Waiting for it.");
    await setTimeout(RETRY_MS);
  }
}
player.close();
