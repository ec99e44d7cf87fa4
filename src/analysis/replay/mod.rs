//! Playing recorded runs through context policies.
