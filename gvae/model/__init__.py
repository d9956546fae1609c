"""The networks, their decoding and their saved form. torch, without Lightning."""
