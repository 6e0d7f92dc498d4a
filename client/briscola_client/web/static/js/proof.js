// While Briscola is stopped, any program on this computer can take its port. So before the owner's page sends its key,
// it has the node prove that it knows that key already. web/owner_secrets.py answers.

/** @param {string} text */
const bytes = (text) => new TextEncoder().encode(text);

/**
 * @param {string} key
 * @param {string} challenge
 * @param {unknown} proof
 */
export async function proves(key, challenge, proof) {
  const hmac = await crypto.subtle.importKey("raw", bytes(key), { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  const signature = Uint8Array.from(String(proof).match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  return crypto.subtle.verify("HMAC", hmac, signature, bytes(challenge));
}
