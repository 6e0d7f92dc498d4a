// The table's sounds, made on the spot from noise and plain tones, and the phone's vibration. One switch mutes both.

import { me } from "../me.js";

const VOLUME = 0.5;
const BUZZ_MS = [60, 50, 60];
// Notes, in hertz.
const [G4, C5, E5, G5, A5, C6] = [392, 523.25, 659.25, 783.99, 880, 1046.5];

/** @type {AudioContext | null} Browsers allow neither sound nor vibration until the page has been touched. */
let audio = null;

function wake() {
  audio ??= new AudioContext();
  audio.resume();
}

for (const input of ["click", "keydown"]) addEventListener(input, (event) => event.isTrusted && wake(), true);

/**
 * A path to the loudspeaker that swells and then dies away.
 * @param {BaseAudioContext} context
 * @param {{at_s: number, swell_s: number, length_s: number, loudness: number}} shape
 */
function envelope(context, { at_s, swell_s, length_s, loudness }) {
  const start_s = context.currentTime + at_s;
  const level = new GainNode(context, { gain: 0 });
  level.gain.setValueAtTime(0, start_s);
  level.gain.linearRampToValueAtTime(loudness * VOLUME, start_s + swell_s);
  level.gain.exponentialRampToValueAtTime(0.0005, start_s + length_s);
  level.connect(context.destination);
  return level;
}

/**
 * Paper on cloth: a burst of noise about one pitch. A slow swell makes it a slide, and a quick one a slap.
 * @param {BaseAudioContext} context
 * @param {number} hertz
 * @param {number} length_s
 */
function rustle(context, hertz, length_s, { at_s = 0, swell_s = 0.003, loudness = 1 } = {}) {
  const { sampleRate } = context;
  const buffer = new AudioBuffer({ sampleRate, length: Math.ceil(length_s * sampleRate) });
  buffer.getChannelData(0).set(Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1));
  const noise = new AudioBufferSourceNode(context, { buffer });
  const filter = new BiquadFilterNode(context, { type: "bandpass", frequency: hertz, Q: 0.7 });
  noise.connect(filter).connect(envelope(context, { at_s, swell_s, length_s, loudness }));
  noise.start(context.currentTime + at_s);
}

/**
 * Plucked notes, one after another.
 * @param {BaseAudioContext} context
 * @param {number[]} notes
 * @param {number} apart_s
 */
function pluck(context, notes, apart_s, { at_s: first_s = 0, length_s = 0.5, loudness = 0.3 } = {}) {
  for (const [number, frequency] of notes.entries()) {
    const at_s = first_s + number * apart_s;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    tone.connect(envelope(context, { at_s, swell_s: 0.006, length_s, loudness }));
    tone.start(context.currentTime + at_s);
    tone.stop(context.currentTime + at_s + length_s);
  }
}

/** @satisfies {Record<string, (context: BaseAudioContext) => void>} */
export const SOUNDS = {
  deal(context) {
    for (let card = 0; card < 6; card++) rustle(context, 2600, 0.06, { at_s: 0.07 * card, loudness: 0.6 });
  },
  card(context) {
    rustle(context, 1800, 0.09);
    pluck(context, [150], 0, { length_s: 0.08, loudness: 0.5 });
  },
  trick: (context) => rustle(context, 1100, 0.4, { swell_s: 0.12, loudness: 0.6 }),
  turn: (context) => pluck(context, [E5, A5], 0.09, { loudness: 0.22 }),
  news: (context) => pluck(context, [G4, C5, G4], 0.11),
  signal: (context) => pluck(context, [C6, C6], 0.07, { length_s: 0.1, loudness: 0.2 }),
  win(context) {
    pluck(context, [G4, C5, E5, G5, E5], 0.12);
    pluck(context, [C5, E5, G5, C6], 0.015, { at_s: 0.62, length_s: 1.6, loudness: 0.24 });
  },
};

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (!audio || me.muted) return;
  // A suspended context, such as a sleeping phone's, would save up its sounds and play them all at once on waking.
  if (audio.state === "running") SOUNDS[name](audio);
  if (name === "turn") navigator.vibrate?.(BUZZ_MS);
}
