// A finished match, move by move, with every revealed hand face up.

import { theCard } from "../cards.js";
import { button, fill, h, iconButton } from "../dom.js";
import { call } from "../link.js";
import { Felt } from "../table/felt.js";
import { emptyPicture, sidesOf, total } from "../table/picture.js";
import { heading } from "../table/screen.js";
import { backBar } from "../views.js";
import { _, listed } from "../words.js";

function pictureOf(match, frame) {
  return {
    ...emptyPicture(),
    settings: match.settings,
    occupants: match.names.map((name, seat) => ({ name, seat, kind: "player" })),
    seat: match.seat ?? null,
    round: frame.round,
    trump: frame.trump,
    stock: frame.stock,
    hands: frame.hands.map((hand) => hand.cards),
    trick: frame.trick,
    last: { trick: frame.last_trick, seat: null },
    points: frame.points,
    roundsWon: frame.rounds_won,
    waiting: { seats: frame.move ? [frame.seat] : [], what: "card", until: null },
  };
}

function caption(match, frame, picture) {
  const name = match.names[frame.seat];
  if (frame.move === "switch") return _("{name} switches for {card}.", { name, card: theCard(frame.trump) });
  if (frame.move === "draw") return _("{name} could switch, but draws.", { name });
  if (frame.move) return _("{name} plays {card}.", { name, card: theCard(frame.move) });
  const side = (seats) => `${listed(seats.map((seat) => match.names[seat]))} ${total(frame.points, seats)}`;
  return _("Points: {score}.", { score: sidesOf(picture).map(side).join(", ") });
}

function advice({ advice: move }) {
  if (move === "switch") return _("The expert bot would switch.");
  if (move === "draw") return _("The expert bot would not switch.");
  return move && _("The expert bot would play {card}.", { card: theCard(move) });
}

export function replayScreen({ match: match_id }) {
  let [replay, felt, place] = [null, null, 0];
  const stage = h(".stage");
  const oninput = () => show(slider.valueAsNumber);
  const slider = h("input", { type: "range", max: 0, "aria-label": _("Position"), oninput });
  const marks = button(_("Ask the expert"), advise, "small");
  const bar = backBar(_("Replay"), marks);

  function show(wanted) {
    if (!felt) return;
    slider.value = place = Math.max(0, Math.min(replay.frames.length - 1, wanted));
    const frame = replay.frames[place];
    const picture = pictureOf(replay.match, frame);
    felt.draw(picture);
    for (const [seat, hand] of picture.hands.entries()) {
      const chosen = frame.move ? hand.indexOf(frame.move) : -1;
      for (const slot of [0, 1, 2]) felt.held(seat, slot).classList.toggle("chosen", slot === chosen);
    }
    fill(felt.prompt, h("p", caption(replay.match, frame, picture), frame.advice && h("b.advice", advice(frame))));
    fill(bar.querySelector("h1"), heading(picture));
  }

  async function advise() {
    if (!replay?.advised) {
      const answer = await call("GetReplay", { match_id, advice: true });
      if (!answer) return;
      replay = { ...answer.replay, advised: true };
    }
    const marked = [...replay.frames.keys()].filter((number) => replay.frames[number].advice);
    marks.textContent = marked.length ? _("Next mark") : _("The expert agrees");
    show(marked.find((number) => number > place) ?? marked[0] ?? place);
  }

  call("GetReplay", { match_id }).then((answer) => {
    if (!answer) return;
    replay = answer.replay;
    if (!replay.frames.length) {
      return fill(stage, h(".page", h("p.paper", _("The match ended before any card was dealt."))));
    }
    felt = new Felt(pictureOf(replay.match, replay.frames[0]));
    felt.element.classList.add("open-hands");
    felt.prompt.setAttribute("aria-live", "polite");
    slider.max = replay.frames.length - 1;
    fill(stage, felt.element);
    show(0);
  });

  function key(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (step && event.target !== slider) show(place + step);
  }

  const controls = h(
    "footer.bar",
    iconButton("back", _("Previous move"), () => show(place - 1)),
    slider,
    iconButton("next", _("Next move"), () => show(place + 1)),
  );
  return { element: h(".replay-screen", bar, h("main", stage), controls), key };
}
