//! How alike a configuration's attempts at one task are.
