// Everything in this header is visible without it.
