"""The protocol buffers of Briscola."""
