//! What a configuration's runs do, unit by unit.
