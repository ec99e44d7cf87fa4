//! The providers' APIs: where a request goes, what it looks like, and what came back.

mod address;
mod body;
mod cut;
mod endpoint;
mod fault;
mod http;
mod listing;
mod reply;

pub use body::Form;
pub use cut::CutWatch;
pub use endpoint::{Choice, Endpoint};
pub use fault::{Backoff, Fault, Trouble};
pub use http::{Http, Raw};
pub use listing::Provider;
pub use reply::{Ending, Reply, Response};
