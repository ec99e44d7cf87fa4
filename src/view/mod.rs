//! The local web app.
