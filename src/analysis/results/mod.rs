//! The study's results, per configuration and between them.
