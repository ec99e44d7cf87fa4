//! One run, turn by turn, for a terminal.
