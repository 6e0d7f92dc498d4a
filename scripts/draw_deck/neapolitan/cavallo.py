"""The Cavallo: a rider on a prancing horse."""

from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.neapolitan.curves import limb, merged, tapered
from scripts.draw_deck.neapolitan.ornaments import tassel
from scripts.draw_deck.neapolitan.people import Dress, fist, ground, hat, head, held
from scripts.draw_deck.pen import at, cord, edged, line, shade, shape, wash

RIDERS = {
    "o": Dress(c.RED, c.YELLOW, c.GREEN, c.YELLOW, c.SEPIA),
    "c": Dress(c.GREEN, c.RED, c.RED, c.YELLOW, c.WOOD_DARK),
    "e": Dress(c.BLUE, c.BLUE_LIGHT, c.RED, c.YELLOW, c.SEPIA),
    "b": Dress(c.GREEN, c.YELLOW, c.BLUE, c.YELLOW, c.WOOD),
}
# Each horse's hide, and its mane and tail.
HORSES = {
    "o": ("#d99a52", c.SEPIA),
    "c": (c.WHITE, c.WOOD_LIGHT),
    "e": ("#b9c2cc", c.WHITE),
    "b": ("#f3dcae", c.WOOD_DARK),
}


def _horse(hide: str, mane: str, harness: str) -> str:
    body = (
        "M150 110C160 111 166 120 170 130Q176 142 183 152C187 160 180 167 173 164Q169 162 167 157"
        "C158 155 151 150 149 142"
        "C145 154 152 166 153 180C154 198 142 210 126 213Q100 222 76 213L50 216C28 208 24 180 42 170"
        "C56 162 72 170 88 168Q104 166 109 154C114 128 130 108 150 110Z"
    )
    near_hind = tapered(
        (52, 186, 20),
        (54, 208, 19),
        (50, 226, 10.5),
        (39, 243, 5.8),
        (38, 251, 4.6),
        (39, 263, 3.6),
        (40, 273, 4.6),
        (43, 279, 4),
    )
    near_fore = tapered(
        (130, 188, 14),
        (150, 196, 9.5),
        (168, 198, 5.8),
        (175, 203, 5),
        (174, 212, 3.8),
        (171, 222, 3.6),
        (168, 229, 4.6),
        (163, 233, 3.8),
    )
    far_hind = tapered(
        (68, 200, 16), (74, 220, 11), (70, 234, 6.6), (66, 244, 5.4), (71, 258, 3.6), (77, 270, 4.6), (81, 276, 4)
    )
    far_fore = tapered(
        (130, 200, 12),
        (130, 222, 7.6),
        (130, 238, 4.8),
        (130, 245, 5.2),
        (128, 258, 3.5),
        (127, 271, 4.6),
        (130, 277, 4),
    )
    hoof = shape("M-5 0L4-1L9 8H-5Z", c.SEPIA)
    return "".join(
        [
            shape(
                "M42 172C22 158 8 178 12 200C14 216 6 226 12 242Q14 234 17 232Q16 246 24 254"
                "C22 238 32 226 28 206Q26 186 36 182Z",
                mane,
            ),
            line("M30 173C14 180 22 204 19 222M24 212Q25 224 22 236", c.INK, 0.7),
            merged(hide, far_hind, far_fore),
            shade(far_hind + far_fore),
            at(81, 275, hoof),
            at(130, 276, hoof),
            shape("M151 113Q152 102 158 98Q161 107 157 116Z", hide),
            merged(hide, body, near_hind, near_fore),
            wash(
                "M76 213Q100 222 126 213Q138 210 145 204Q110 214 76 204ZM149 142C145 154 152 166 153 182"
                "Q140 160 144 140ZM32 186Q34 210 44 220L35 240L40 222Q28 206 32 186Z",
                c.INK,
                0.14,
            ),
            line("M72 216Q78 200 68 188M149 142Q147 134 153 129M128 186Q126 200 140 204M170 162L176 158", c.INK, 0.9),
            at(43, 278, hoof),
            at(164, 232, hoof, turn=62),
            shape(
                "M148 108C126 100 112 116 108 128L112 127Q102 138 102 148L106 146Q102 156 98 162"
                "Q112 162 117 150L118 154Q124 144 124 136L127 139Q132 130 133 123L136 126Q142 120 148 116Z",
                mane,
            ),
            line("M136 111Q122 116 116 132M116 138Q112 150 107 156", c.INK, 0.7),
            shape("M144 116Q141 105 145 98Q152 104 151 114", hide),
            shape("M151 110Q164 108 167 123Q160 121 158 118Q153 117 151 110Z", mane),
            edged(0.8, shape("M157 127Q161 124 164 130Q159 131 157 127Z", c.INK)),
            line("M178 153Q181 153 180 157", c.INK, 1.3),
            cord("M147 118Q152 140 169 155M165 151L176 144", harness, 1.8, 0.8),
            cord("M112 170Q132 186 152 178M72 176Q50 190 30 186", harness, 4.4, 1),
            *(at(x, y, tassel(0, 0), scale=0.55) for x, y in ((128, 182), (143, 183), (42, 190), (57, 187))),
            shape("M66 164Q90 172 114 160L116 200Q92 210 66 202Z", harness),
            cord("M66 168V201Q92 209 116 199", c.YELLOW, 3, 1),
        ]
    )


def cavallo(suit: str) -> str:
    dress = RIDERS[suit]
    harness = c.BLUE if suit == "o" else c.RED
    if suit in "oc":
        arm = limb(dress.sleeves, (100, 94, 7), (113, 101, 6.2), (123, 101, 5.6), (133, 95, 4.8), (142, 87, 4))
        arm += cord("M138 84L144 92", c.WHITE, 2.8, 1)
        sign = held(suit, 149, 82, scale=0.98 if suit == "o" else 0.84)
    else:
        arm = limb(dress.sleeves, (99, 94, 7), (108, 103, 6.2), (116, 104, 5.6), (121, 98, 4.8), (124, 91, 4))
        sign = held(suit, 125, 88, scale=0.78, lean=36)
    rider = [
        shape("M76 86C54 86 44 110 16 116Q26 122 22 132Q34 130 36 142Q48 136 54 148Q64 140 78 144Z", dress.cloak),
        shade("M72 98Q56 124 36 142Q48 136 54 148Q64 140 78 144Z"),
        line("M62 100Q46 120 26 128", c.INK, 0.8),
        arm,
        limb(dress.hose, (84, 152, 12), (98, 168, 10), (106, 181, 7.4), (104, 192, 6.8), (101, 204, 6)),
        shape(
            "M96 192Q95 206 97 219Q94 225 96 229Q106 230 117 231Q121 228 116 226Q108 224 105 218Q109 206 110 194Z",
            c.SEPIA,
        ),
        shape("M94 186L113 189L111 198L95 195Z", c.WOOD),
        line("M104 222L103 233H111L107 222", c.YELLOW_DARK, 1.5),
        shape("M75 132Q64 148 63 166Q84 172 106 155L100 132Z", dress.coat),
        line("M80 140L76 167M92 140L94 162", c.INK, 0.8),
        cord("M64 165Q84 171 105 154", c.YELLOW, 3, 1),
        shape("M71 87Q88 80 104 87C108 104 102 120 101 135Q88 140 74 135C74 120 67 104 71 87Z", dress.coat),
        shade("M98 86L104 87C108 104 102 120 101 135L95 137Q101 110 98 86Z"),
        cord("M101 90Q94 114 77 131", c.YELLOW, 4, 1),
        cord("M74 134Q88 139 101 134", c.WOOD_DARK, 3.6, 1),
        line("M169 155Q136 164 104 133", c.INK, 1.4),
        limb(dress.sleeves, (74, 96, 7.4), (72, 112, 6.6), (75, 124, 6), (85, 130, 5.2), (97, 132, 4.2)),
        fist(102, 133),
        shape("M64 102C60 88 72 82 80 87Q86 94 83 104Q74 109 64 102Z", dress.coat),
        line("M70 90Q67 96 69 102M76 90Q78 96 77 103", dress.sleeves, 2),
        at(89, 60, head(dress.hair, moustache=True), hat(suit, dress), scale=0.96),
        edged(1, shape("M80 80Q89 87 96 80L101 85Q101 90 96 89Q94 94 89 91Q84 94 82 89Q76 89 76 84Z", c.WHITE)),
    ]
    return ground() + _horse(*HORSES[suit], harness) + "".join(rider) + sign
