//! Labelling through a language model.
