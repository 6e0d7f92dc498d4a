"""The guests' address as a QR code."""

import io

import segno


def qr_text(url: str) -> str:
    """For a terminal with a dark background: two rows of the code to a line."""
    text = io.StringIO()
    segno.make_qr(url).terminal(text, border=2, compact=True)
    return text.getvalue().rstrip("\n")


def qr_image(url: str) -> str:
    """For the page, as a data: URL."""
    return segno.make_qr(url).svg_data_uri(scale=6, border=3, light="#fff")
