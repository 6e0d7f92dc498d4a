// The sheet that lies over the table when a round or the match ends.

import { button, grid, h } from "../dom.js";
import { call } from "../link.js";
import { visit } from "../views.js";
import { _, listed, ngettext } from "../words.js";
import { isMember, nameOf, sidesOf, total } from "./picture.js";

const named = (picture, seats) => listed(seats.map((seat) => nameOf(picture, seat)));

function score(picture, winners) {
  const several = picture.settings.rounds > 1;
  const row = (side) => [
    named(picture, side),
    total(picture.points, side),
    ...(several ? [picture.roundsWon[side[0]] ?? 0] : []),
  ];
  const sides = sidesOf(picture);
  const table = grid([_("Players"), _("Points"), ...(several ? [_("Rounds")] : [])], sides.map(row));
  for (const [place, side] of sides.entries()) {
    table.tBodies[0].rows[place].classList.toggle("won", winners.includes(side[0]));
  }
  return [table, picture.roundEnd && h("p.verified", _("The deal was verified."))];
}

function roundSheet(picture) {
  const { winners } = picture.roundEnd;
  const names = named(picture, winners);
  let title = ngettext("{names} wins the round.", "{names} win the round.", winners.length, { names });
  if (winners.includes(picture.seat)) title = _("You win the round.");
  if (!winners.length) title = _("The round is tied, and counts for nobody.");
  // The button needs no handler: a click anywhere on the table ends a pause.
  return [h("h2", title), score(picture, winners), h("button", { type: "button" }, _("OK"))];
}

function matchTitle(picture) {
  const { closed, winners, reason } = picture.ending;
  if (closed) return _("The table is closed");
  if (winners.includes(picture.seat)) return _("You win the match!");
  if (!winners.length) return reason === "drawn" ? _("The match is drawn.") : _("The match is over, with no winner.");
  const names = named(picture, winners);
  return ngettext("{names} wins the match.", "{names} win the match.", winners.length, { names });
}

function matchSheet(picture) {
  const { closed, winners, lines, explanation, record } = picture.ending;
  const title = matchTitle(picture);
  // An explanation ends by naming the winners, as the title does.
  const repeated = (line, place) => line === title || (winners?.length > 0 && place === explanation.length - 1);
  const replay = () => visit("replay", { match: picture.matchId });
  return [
    h("h2", title),
    !closed && picture.round > 0 && score(picture, winners),
    lines.filter((line, place) => !repeated(line, place)).map((line) => h("p", line)),
    picture.rematchers.map((name) => h("p.offer", _("{name} wants a rematch.", { name }))),
    h(
      ".buttons",
      !closed && isMember(picture) && button(_("Rematch"), () => call("Rematch"), "primary"),
      record && picture.round > 0 && button(_("Replay"), replay),
      button(_("Leave"), () => call("Leave")),
    ),
  ];
}

export function endingSheet(picture) {
  if (!picture.ending && !picture.roundEnd) return null;
  const content = picture.ending ? matchSheet(picture) : roundSheet(picture);
  return h("section.paper.sheet", { tabindex: -1, "aria-label": _("Result") }, content);
}
