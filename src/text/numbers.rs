//! Numbers as sentences write them.

/// 1234567 as 1,234,567.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A share from 0 to 1, rounded down so that 100% means all.
pub fn percent(share: f64) -> String {
    format!("{}%", libm::floor(share * 1e4 + 1e-9) / 100.0)
}

/// With three significant digits.
pub(crate) fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
