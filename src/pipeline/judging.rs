//! Labelling a loaded study with an LLM judge.
