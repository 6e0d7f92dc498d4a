"""The pictures on the cards, one letter a pixel. Two pixels, one above the other, make a character cell.

The letters are keys of INKS. "S" and "T" stand for the suit's own colour and its shade, and "." is paper.
"""

Sprite = tuple[str, ...]

INKS = {
    "y": "#f2b91e",  # gold
    "o": "#a86a00",  # old gold
    "r": "#d02a26",  # red
    "m": "#8c1418",  # maroon
    "b": "#1f56b4",  # blue
    "s": "#7fb0e8",  # steel
    "n": "#142a78",  # navy
    "g": "#3d9a2c",  # green
    "d": "#1c6420",  # dark green
    "w": "#a8622c",  # wood
    "h": "#5c2e16",  # hair and bark
    "e": "#a9a49c",  # grey
    "f": "#f0b48c",  # skin
    "k": "#1c1814",  # black
}
SUIT_INKS = {"o": "yo", "c": "rm", "e": "bn", "b": "gd"}


def _sprites(names: str, sheet: str) -> dict[str, Sprite]:
    """Cut a sheet of pictures that stand side by side."""
    rows = [line.split() for line in sheet.strip().splitlines()]
    return dict(zip(names, zip(*rows, strict=True), strict=True))


EMBLEMS = _sprites(
    "oceb",
    """
    .........  .........  ....b....  ....www..
    ..ooooo..  .yyyyyyy.  ...sbb...  ...wwwwh.
    .oyyyyyo.  .rrrrrrm.  ...sbb...  gg.whwwh.
    oyyyryyyo  .ryryrym.  ...sbb...  .gdwwwwh.
    oyyr.ryyo  .rrrrrrm.  ...sbb...  ...wwwh..
    oyr.y.ryo  ..rrrrm..  ...sbb...  ...wwhh.g
    oyyr.ryyo  ...rrm...  ...sbb...  ...wwwhdg
    oyyyryyyo  ....y....  .y.sbb.y.  .g.wwh...
    .oyyyyyo.  ....r....  .yyyyyyy.  .gdwwh...
    ..ooooo..  ...rrm...  ....m....  ...wh....
    .........  ..yyyyy..  ....m....  ...wh....
    .........  .........  ...yyy...  .........
    """,
)

# What a small court figure holds in its hand.
TOKENS = _sprites(
    "oceb",
    """
    ...  ...  .b.  .ww
    ...  ...  .b.  .wh
    ...  yyy  .b.  gwh
    .o.  rrr  .b.  .wg
    oyo  .r.  yyy  .w.
    .o.  rrr  .m.  .w.
    """,
)

COURTS = _sprites(
    "JQK",
    """
    ........r  .........  ....y.y.y
    .....TTr.  ......h.h  ....yyyyy
    ....TTTTT  .....wwwh  ....efffe
    ....hfffh  ....wkwwh  ....fkfkf
    ....fkfkf  ...wwwwwh  ....efffe
    .....fff.  ...ww.wwh  .....eee.
    ....SSSSS  .....wwwh  ....SSeSS
    .fSSSSSSS  ....wwwwh  .fSSSSTSS
    .....TTT.  ...SSSSSS  ...SSSTSS
    ....SSSSS  ...STSTST  ....SSTSS
    .....h.h.  ...SSSSSS  ....SSTSS
    ....hh.hh  ...w....w  ...TTTTTT
    """,
)

PIPS = _sprites(
    "oceb",
    """
    .....  yyyyy  ..b..  ..ww.
    .ooo.  rrrrm  ..b..  .wwwh
    oyyyo  rrrrm  ..b..  gwwwh
    oyryo  .rrm.  ..b..  .wwh.
    oyyyo  ..y..  ..b..  .whgg
    .ooo.  ..r..  yyyyy  .wh..
    .....  .rrm.  ..m..  .w...
    """,
)

LARGE_ACES = _sprites(
    "oceb",
    """
    .................  ........y........  ........b........  ........wwww.....
    ....y...y...y....  .......yyy.......  .......sbb.......  .......wwwwwh....
    ....yy.yyy.yy....  .....rrrrrrm.....  .......sbb.......  ......wwwwwwhh...
    ....yyyyryyyy....  ....rrrrrrrrm....  .......sbb.......  .gg...wwhhwwhh...
    .................  ..yyyyyyyyyyyyy..  .......sbb..rr...  .ggg..wwhhwwhh...
    ......ooooo......  ...rrrrrrrrrmm...  .......sbbrr..r..  ..ggd.wwwwwwh....
    ....ooyyyyyoo....  ...rrrrrrrrrmm...  .......srr.......  ....ddwwwwwwh..gg
    ...oyyyyyyyyyo...  ...ryrryyyrrym...  .....rrrbb.......  ......wwwwwhh.ggg
    ...oyyyyryyyyo...  ...yyyryryryyy...  ....r..sbb.......  ......wwwwhh.dgg.
    ..oyyyryryryyyo..  ...ryrryyyrrym...  .....rrsbb.......  ......wwwwhhdd...
    ..oyyyyr.ryyyyo..  ...rrrrrrrrrmm...  .......sbbrr.....  ......wwwwwh.....
    ..oyyrr.y.rryyo..  ....rrrrrrrmm....  .......sbb..r....  .gg...wwwwh......
    ..oyyyyr.ryyyyo..  .....rrrrrmm.....  .......sbrrr.....  .ggg..whwwh......
    ..oyyyryryryyyo..  ......yyyyy......  ......rrrb.......  ..ggd.wwwwh......
    ...oyyyyryyyyo...  .......rrm.......  ...rrr.sbb.......  ....ddwwwh.......
    ...oyyyyyyyyyo...  ........r........  .......sbb.......  ......wwwh.......
    ....ooyyyyyoo....  .......yyy.......  ..yy...sbb...yy..  .....ggggggg.....
    ......ooooo......  ........r........  ..yyyyyyryyyyyy..  ......wwh..gg....
    .................  ........r........  ....oooyyyooo....  ......wwh...g....
    ..rr..rrrrr..rr..  .......rrm.......  ........m........  ......wwh........
    ...rrrr...rrrr...  .....rrrrrmm.....  ........m........  ......wwh........
    ..rr.........rr..  ....yyyyyyyyy....  ........m........  ......wwh........
    .................  ....ooooooooo....  .......yyy.......  ......hhh........
    .................  .................  .................  .................
    """,
)

LARGE_COURTS = _sprites(
    "JQK",
    """
    ..............rr.  ..........TTT.r..  ........y..y..y..
    .........TTTTrr..  .........TTTTTr..  ........yy.y.yy..
    ........TTTTTTT..  .........hfffh...  ........yyyryyy..
    ........hfffffh..  .........fkfkf...  ........efffffe..
    ........hfkfkfh..  ..........fff....  ........efkfkfe..
    ........hfffffh..  .........SSSSS...  ........efffffe..
    .........ffmff...  .......SSSSSSSS..  ........eeemeee..
    ..........fff....  ....ffSS.SSSSSS..  .........eeeee...
    ........SSeeeSS..  .........TTTTT...  .......TTSeeeSTT.
    ...ffSSSSSSSSSSS.  ...h.h...SSSSS...  ...ffSSSTSSeSSTTT
    .....SSSSSSTSSSS.  ...wwwh..SSSSS...  .....SSSTSSSSSTTT
    ........SSSSSSSS.  ..wkwwwh.STTSS...  .......TTSSySSTTT
    ........SSSTSSSf.  .wwwwwwwhSTTSww..  .......TThhyhhTfT
    ........hhhyhhh..  .ww.wwwwwSTTSwwh.  .......TTSSSSSTTT
    ........SSSSSSS..  .....wwwwSTTSwwwh  .......TTSSySSTTT
    .......STSTSTSTS.  .....wwwwyhhywwwh  .......TTSSSSSTTT
    .......STSTSTSTS.  .....wwwwhhhwwwwh  ......TTTSSySSTTT
    .........ee.ee...  ...wwwwwwwwwwww.h  ......TTTSSSSSTTT
    .........ee.ee...  ...w..ww.....ww.h  ......TTSSSySSSTT
    .........ee.ee...  ...w..w......ww..  ......TTSSSSSSSTT
    .........hh.hh...  ...k..w.......w..  ......yyyyyyyyyyy
    ........hhh.hhh..  ......w.......w..  .........hh.hh...
    .................  ......k.......k..  ........hhh.hhh..
    .................  .................  .................
    """,
)

# The top left corner of each pip on a large card.
PIP_PLACES = {
    "2": ((6, 2), (6, 14)),
    "3": ((1, 1), (6, 8), (11, 15)),
    "4": ((2, 2), (10, 2), (2, 14), (10, 14)),
    "5": ((1, 1), (11, 1), (6, 8), (1, 15), (11, 15)),
    "6": ((2, 0), (10, 0), (2, 8), (10, 8), (2, 16), (10, 16)),
    "7": ((3, 0), (9, 0), (0, 8), (6, 8), (12, 8), (3, 16), (9, 16)),
}


def _overlay(ground: Sprite, sprite: Sprite, x: int, y: int) -> Sprite:
    rows = list(ground)
    for down, pixels in enumerate(sprite):
        row = rows[y + down]
        merged = "".join(old if new == "." else new for old, new in zip(row[x:], pixels, strict=False))
        rows[y + down] = row[:x] + merged + row[x + len(merged) :]
    return tuple(rows)


def picture(card: str, *, large: bool) -> Sprite:
    """A card's picture: 9 by 12 pixels, or 17 by 24."""
    rank, suit = card[0], card[1]
    if rank in COURTS:
        figure, held = (LARGE_COURTS[rank], PIPS[suit]) if large else (COURTS[rank], TOKENS[suit])
        drawn = _overlay(figure, held, int(large), (0 if rank == "Q" else 1) + (large and rank != "Q"))
        return tuple(row.translate(str.maketrans("ST", SUIT_INKS[suit])) for row in drawn)
    if not large:
        return EMBLEMS[suit]
    if rank == "A":
        return LARGE_ACES[suit]
    drawn = ("." * 17,) * 24
    for x, y in PIP_PLACES[rank]:
        drawn = _overlay(drawn, PIPS[suit], x, y)
    return drawn
