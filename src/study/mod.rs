//! What a user says about their study: names, factors, order and prices.

pub mod prices;

use std::path::Path;

use anyhow::Result;

#[derive(Debug, Clone, Default)]
pub struct Study {
    pub prices: prices::Prices,
}

impl Study {
    pub fn load(_file: Option<&Path>, _factors: Option<&str>) -> Result<Self> {
        Ok(Self::default())
    }
}
