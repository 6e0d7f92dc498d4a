"""The court cards. Each has its own outline: the Sota's two legs, the Caballo's horse, the Rey's crown and robe."""

from typing import NamedTuple

from scripts.draw_deck import pen as p
from scripts.draw_deck.pen import at, cord, disc, edged, line, mirrored, oval, shade, shape, wash
from scripts.draw_deck.suits import SIGN


class Livery(NamedTuple):
    coat: str
    second: str
    trim: str
    hair: str
    beard: str
    horse: str
    mane: str
    sky: str


LIVERIES = {
    "o": Livery(p.GOLD, p.RED, p.BLUE, "#8a4a1f", "#b8672a", "#fffdf6", "#d9b36a", "#fdeeba"),
    "c": Livery(p.RED, p.GREEN, p.GOLD, "#e0a030", "#f4f0e6", "#c98a4b", "#5a3218", "#fcdfd0"),
    "e": Livery(p.BLUE, p.RED, p.GOLD, "#43302a", "#54423a", "#dfe3e8", "#59616e", "#dcecf6"),
    "b": Livery(p.GREEN, p.GOLD, p.RED, "#a8481c", "#cfccc6", "#a8643a", "#f3dfae", "#e3f0ca"),
}
LEATHER = "#6b3c1e"


def court(rank: str, suit: str) -> str:
    livery = LIVERIES[suit]
    sky = disc(100, 150, 82, livery.sky, 0)
    return sky + {"J": _sota, "Q": _caballo, "K": _rey}[rank](suit, livery)


def _ground() -> str:
    return shape("M22 282C34 268 70 270 92 271S132 270 142 282C110 290 54 290 22 282Z", "#b9d583") + line(
        "M32 280l-2-6M35 280l1-7M38 280l3-5", p.GREEN_DARK
    )


def _face() -> str:
    """Centred on the origin, and turned a little to the right."""
    return edged(
        1.3,
        shape("M-15-10C-17 8-9 20 1 20S17 8 15-10C12-22-12-22-15-10Z", p.SKIN),
        wash("M-11 7a4 3 0 1 0 8 0a4 3 0 1 0-8 0M7 7a3.5 3 0 1 0 7 0a3.5 3 0 1 0-7 0", p.RED_LIGHT, 0.45),
        line("M-9.5-6Q-6-8.5-2-6.5M5-6.5Q9-8.5 12-6", p.INK, 1.1),
        edged(0.7, shape("M-9.5-1Q-5.5-5-2-1Q-5.5 1.8-9.5-1ZM5-1Q8.5-5 12.5-1Q8.5 1.8 5-1Z", p.WHITE)),
        disc(-5, -1.3, 1.9, p.INK, 0),
        disc(9.3, -1.3, 1.9, p.INK, 0),
        line("M2-2Q3 3 4.5 6Q3 8 0.5 7.3", p.INK, 0.9),
        line("M-3 12Q2 15 6.5 11.7", p.RED_DARK, 1.5),
    )


def _held(suit: str, x: float, y: float, scale: float = 1) -> str:
    """The suit's sign, in a hand at (x, y)."""
    sign = {
        "o": at(1, -33, SIGN, scale=0.6),
        "c": at(0, -19, SIGN, scale=0.78),
        "e": at(3, -48, SIGN, scale=0.66, turn=4),
        "b": at(4, -44, SIGN, scale=0.7, turn=6),
    }[suit]
    fist = shape("M-7-4Q-5-8 2-7Q8-6 7 0Q8 7 1 7Q-8 8-7-4Z", p.SKIN) + line("M1-2.5H7M1 2H7", p.INK, 0.8)
    return at(x, y, sign, edged(1.2, fist), scale=scale)


def _sota(suit: str, livery: Livery) -> str:
    coat, second, trim, hair = livery[:4]
    leg = "M2 180C1 200 6 212 7 222C5 236 10 248 10 262H19C20 248 26 234 21 220C24 206 27 196 26 180Z"
    boot = shape("M9 255L8 277Q20 280 37 279Q38 273 28 271Q20 268 21 255Z", LEATHER) + shape(
        "M6 249Q15 253 24 249L22 259Q15 262 8 259Z", trim
    )
    puff = shape("M16 102C30 96 42 108 38 122C34 130 22 128 18 122Z", second) + line(
        "M23 103Q31 112 28 125M30 104Q37 112 34 122", p.PAPER, 1.6
    )
    figure = [
        shape("M-22 102C-48 126-52 170-50 204Q-30 212-10 200H30L24 104Z", trim),
        shade("M-24 120Q-42 160-40 206L-10 200H30Z"),
        shape(leg, p.PAPER),
        p.flipped(shape(leg, second)),
        mirrored(boot, line("M8 222Q14 225 21 221", p.INK, 0.9)),
        cord("M-31 120L-44 142L-24 155", coat, 11),
        cord("M31 120L44 144L60 138", coat, 11),
        cord("M57 133L61 143", p.WHITE, 3, 1.1),
        shape("M-19 152L-33 190Q0 202 33 190L19 152Z", coat),
        shade("M-12 156L-20 193L-10 195L-6 156ZM4 156L6 196L17 194L10 156ZM15 156L26 191L33 190L19 152Z"),
        cord("M-32 189Q0 201 32 189", second, 4, 1.1),
        shape("M-21 102Q0 94 21 102C25 120 20 138 18 154H-18C-20 138-25 120-21 102Z", coat),
        shade("M13 100L21 102C25 120 20 138 18 154H10Q17 126 13 100Z"),
        shape("M-11 100L0 150L11 100Z", p.PAPER),
        line("M-8 111L6 119L-4 127L3 135M8 111L-6 119L4 127L-3 135", p.RED_DARK, 1),
        mirrored(puff),
        cord("M-18 153Q0 158 18 153", LEATHER, 4.5, 1.1),
        disc(0, 155.5, 4.4, p.GOLD, 1.1),
        edged(1.2, oval(-21, 155, 6.5, 5.5, p.SKIN)),
        shape("M-16 60C-26 72-24 84-21 91Q-12 96-6 90H8Q14 96 22 91C26 82 26 70 17 60Z", hair),
        shape("M-6 88V101H7V88Z", p.SKIN),
        edged(1.2, shape("M-14 98Q0 103 14 98L12 106L6 104L0 109L-6 104L-12 106Z", p.WHITE)),
        at(0, 75, _face()),
        shape("M-16 72Q-18 56 0 56T17 70Q10 68 6 62Q-4 68-12 65Z", hair),
        shape("M4 50C4 30 22 20 42 26C36 28 38 32 31 33C33 38 26 38 23 40C22 46 14 46 10 52Z", p.WHITE),
        line("M8 48Q16 32 34 27", p.INK, 0.8),
        shape("M-18 63C-34 58-26 42-4 42C16 40 30 50 18 61Q0 55-18 63Z", second),
        cord("M-17 62Q0 54 17 60", coat, 3.4, 1.1),
        disc(9, 55, 3.2, trim, 1),
    ]
    return _ground() + at(86, 0, *figure) + _held(suit, 153, 137)


def _horse(livery: Livery) -> str:
    far_legs = (
        "M62 190C62 208 66 222 65 236C67 246 67 258 65 270H74C74 258 74 248 75 236C78 222 84 210 86 196Z"
        "M110 206C108 220 112 230 116 238C112 250 106 260 101 270H110C116 258 122 250 128 242C128 232 134 222 138 210Z"
    )
    body = (
        "M58 104C48 106 43 114 39 123C34 133 26 143 23 150C20 158 27 165 34 162C39 160 42 153 49 151"
        "C55 150 59 146 61 141C63 153 54 163 52 176C44 178 34 181 27 186C22 189 22 194 24 199C27 206 28 214 29 221"
        "L38 219C37 212 34 205 34 197C44 199 56 201 66 201C78 216 100 221 122 216C124 227 130 233 134 240"
        "C132 250 127 261 123 271H132C135 262 141 252 146 244C147 239 144 234 147 228C160 220 168 206 165 192"
        "C162 176 146 168 128 170C112 171 100 166 94 154C90 130 80 106 58 104Z"
    )
    hoof = shape("M-5 0H5L6 8H-9Z", "#4a3a32")
    return "".join(
        [
            shape(
                "M158 180C178 168 186 190 181 210C178 224 184 232 180 246"
                "C176 242 175 240 174 236C172 244 168 248 162 251C170 232 164 222 166 204Z",
                livery.mane,
            ),
            line("M168 184Q178 192 174 212Q172 222 174 232", p.INK, 0.8),
            shape(far_legs, livery.horse),
            shade(far_legs),
            at(69.5, 269, hoof),
            at(105.5, 269, hoof),
            shape(
                "M56 102C74 94 88 106 92 116L88 116C98 124 100 134 100 142L96 140C102 148 104 156 102 164L80 150Z",
                livery.mane,
            ),
            shape(body, livery.horse),
            shade(
                "M66 201C78 216 100 221 122 216L121 207Q90 214 66 201Z"
                "M147 228C160 220 168 206 165 192Q160 216 140 226L140 242L128 271H132L146 244Z"
            ),
            line("M122 216Q118 202 126 192M61 141Q63 132 56 127M66 201Q73 194 71 184", p.INK, 1),
            at(127.5, 270, hoof),
            at(33.5, 219, hoof, turn=-20),
            shape("M54 108Q52 96 58 89Q66 98 63 109", livery.horse),
            shape("M55 103C44 101 38 110 37 119Q44 115 47 112Q54 112 55 103Z", livery.mane),
            disc(46, 124, 2.4, p.INK, 0),
            line("M42 121Q46 118 50 121M26 151Q28 149 29 152M28 161L36 155", p.INK, 1),
            cord("M62 112Q58 136 39 153M30 141L43 153M43 115L60 118", livery.second, 1.8, 0.8),
            cord("M54 172Q72 180 92 166", livery.second, 5, 1.1),
            *(disc(x, y, 2.8, p.GOLD, 1) for x, y in ((59, 180), (70, 182), (81, 179), (39, 153))),
            shape("M90 160Q112 172 140 166L142 200Q116 210 90 200Z", livery.second),
            cord("M91 199Q116 209 141 199", p.GOLD, 3.4, 1.1),
        ]
    )


def _caballo(suit: str, livery: Livery) -> str:
    coat, second, trim, hair = livery[:4]
    moustache = edged(0.7, shape("M2 9Q-5 8-9 13Q-2 14 2 11Q6 14 12 12Q8 8 2 9Z", hair))
    rider = [
        shape("M116 96C138 104 146 140 162 158Q146 172 122 164Z", trim),
        shade("M124 116Q136 144 148 166L122 164Z"),
        cord("M113 158L98 180L103 198", p.PAPER, 13),
        shape("M94 188L99 214Q90 217 86 222Q96 226 110 222L111 186Z", LEATHER),
        shape("M91 183L112 180L113 189L93 193Z", trim),
        shape("M96 98Q110 91 126 98C130 116 126 134 125 146L132 168Q112 176 94 163L99 146C96 130 92 114 96 98Z", coat),
        shade("M119 96L126 98C130 116 126 134 125 146L132 168L122 171L118 146Q123 120 119 96Z"),
        cord("M98 101L124 142", second, 5.5, 1.1),
        cord("M99 146Q112 150 125 146", LEATHER, 4, 1.1),
        cord("M125 106L137 128L150 125", coat, 10.5),
        cord("M148 120L150 130", p.WHITE, 3, 1.1),
        line("M39 153Q62 166 84 139", LEATHER, 1.8),
        cord("M98 106L95 128L86 136", coat, 10.5),
        edged(1.2, oval(83, 138, 6, 5.4, p.SKIN)),
        shape("M97 58C90 70 92 82 96 86H122C132 84 130 68 123 58Z", hair),
        edged(1.2, shape("M99 92Q110 86 121 92L123 99Q110 106 97 99Z", p.WHITE)),
        at(110, 72, p.flipped(_face(), moustache), scale=0.92),
        shape("M108 46C102 28 86 22 70 30C76 31 74 35 80 36C79 41 86 41 89 43C90 48 98 48 100 52Z", p.WHITE),
        line("M103 46Q94 32 79 30", p.INK, 0.8),
        shape("M96 58C94 36 124 34 125 57Z", coat),
        shape("M83 60Q108 47 136 58Q130 65 122 62Q108 58 97 64Q88 66 83 60Z", second),
    ]
    return _ground() + _horse(livery) + "".join(rider) + _held(suit, 156, 124, scale=0.88)


def _rey(suit: str, livery: Livery) -> str:
    coat, second, trim, _, beard = livery[:5]

    def ermine(*places: tuple[float, float]) -> str:
        return "".join(at(x, y, wash("M0-3L2 3L0 2L-2 3Z", p.INK)) for x, y in places)

    flower = p.around(4, wash("M0 0Q-3-3 0-6Q3-3 0 0Z", p.RED if coat == p.GOLD else p.GOLD_LIGHT))
    mantle = shape("M10 104C28 100 40 110 43 130C48 176 52 226 57 272Q42 281 22 277Z", coat) + "".join(
        at(x, y, flower) for x, y in ((34, 176), (41, 202), (37, 228), (45, 254))
    )
    border = shape("M8 120Q13 200 19 277Q25 280 32 278Q24 200 20 120Z", p.WHITE)
    crown = (
        shape("M-17-6C-20-28 20-28 17-6Z", p.RED)
        + shape("M-19 0L-26-26L-15-13L-11-30L-4-15L0-35L4-15L11-30L15-13L26-26L19 0Z", p.GOLD)
        + mirrored(disc(26, -27, 2.8, p.WHITE, 1), disc(11, -31, 2.8, p.WHITE, 1))
        + disc(0, -36, 3.2, p.WHITE, 1)
        + shape("M-21-6Q0-11 21-6L19 3Q0-2-19 3Z", p.GOLD_DARK)
        + mirrored(disc(12, -3.5, 2.2, p.GREEN, 0.8))
        + disc(0, -4.5, 2.8, p.RED, 0.8)
    )
    figure = [
        mirrored(shape("M3 270L4 281Q14 285 25 282Q20 274 15 270Z", LEATHER)),
        shape("M-20 110H20L26 272Q0 278-26 272Z", second),
        shade("M-20 110H-8L-13 275L-26 272ZM6 176L9 275H14Z"),
        cord("M-22 266Q0 272 22 266", trim, 6, 1.1),
        cord("M0 172V232", trim, 4, 1.1),
        edged(1.1, shape("M0 230L6 246H-6Z", trim)),
        cord("M-16 168Q0 175 16 168", trim, 6, 1.1),
        disc(0, 172, 5.5, p.GOLD_LIGHT, 1.2),
        mirrored(mantle, border, ermine((16, 152), (18, 178), (20, 204), (22, 230), (24, 258))),
        shade("M43 130C48 176 52 226 57 272L49 276Q46 200 36 134Z"),
        shape("M28 116C42 116 48 134 60 134L64 152C56 176 34 168 28 140Z", coat),
        cord("M60 134Q65 144 62 156", p.WHITE, 5, 1.2),
        shape("M-38 116C-52 130-56 156-46 170Q-34 178-18 174L-20 156Q-32 154-30 136Z", coat),
        cord("M-21 156Q-17 164-20 174", p.WHITE, 5, 1.2),
        edged(1.2, oval(-11, 165, 7, 5.8, p.SKIN)),
        shape("M-14 98C-30 100-44 108-45 126Q-24 142 0 136Q24 142 45 126C44 108 30 100 14 98Z", p.WHITE),
        mirrored(ermine((36, 121), (25, 111), (23, 129))),
        cord("M-17 106Q-14 138 0 144Q14 138 17 106", p.GOLD, 2.4, 0.9),
        disc(0, 147, 5.5, p.GOLD, 1.2),
        disc(0, 147, 2.4, p.RED, 0),
        shape("M-17 62C-26 74-22 84-26 94Q-20 104-10 100H12Q22 104 27 94C23 84 27 74 18 62Z", beard),
        at(0, 78, _face()),
        edged(
            1.2,
            shape("M-15 82C-18 102-8 116 1 125C10 116 19 102 16 82Q13 92 7 93Q2 97-4 93Q-12 92-15 82Z", beard),
            shape("M2 86Q-7 84-12 93Q-3 94 2 89Q7 94 15 92Q10 84 2 86Z", beard),
        ),
        line("M-7 100Q-6 108-2 113M2 101V117M9 100Q8 107 5 112", p.INK, 0.7),
        at(0, 65, crown),
    ]
    return _ground() + at(85, 0, *figure) + _held(suit, 153, 142)
