//! Bounds far above real use, so that an absurd size is refused before any work starts.

/// The most nodes that a graph may have.
pub const MAX_NODES: usize = 1_000_000_000;

/// The most columns that an embedding or a table may have.
pub const MAX_DIMENSION: usize = 65_536;

/// A size past one of the limits.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LimitError {
    #[error("{0} nodes are more than the limit of {MAX_NODES}")]
    Nodes(usize),
    #[error("{0} dimensions are more than the limit of {MAX_DIMENSION}")]
    Dimension(usize),
    #[error(
        "{what} would take {:.1} GB, which is past the limit of the memory this process may use",
        bytes / 1e9
    )]
    Memory { what: String, bytes: f64 },
}

/// Refuses more than [`MAX_NODES`] nodes.
pub fn check_nodes(nodes: usize) -> Result<(), LimitError> {
    if nodes > MAX_NODES { Err(LimitError::Nodes(nodes)) } else { Ok(()) }
}

/// Refuses more than [`MAX_DIMENSION`] columns.
pub fn check_dimension(dimension: usize) -> Result<(), LimitError> {
    if dimension > MAX_DIMENSION { Err(LimitError::Dimension(dimension)) } else { Ok(()) }
}

/// Refuses `what` unless the process can take `bytes` more memory. The size is a float, so that
/// products of sizes cannot overflow.
///
/// The allocator is asked for the memory, which is never touched. Its answer reflects the machine
/// and `ulimit`, but not a container's quota, which is read separately.
pub fn check_memory(what: impl std::fmt::Display, bytes: f64) -> Result<(), LimitError> {
    const ALWAYS_FITS: f64 = 64e6;
    let granted = || {
        let mut probe = Vec::<u8>::new();
        let granted = probe.try_reserve_exact(bytes as usize).is_ok();
        // An allocation that nothing looks at may be optimised away.
        std::hint::black_box(&probe);
        granted
    };
    if bytes <= ALWAYS_FITS || (container_quota().is_none_or(|quota| bytes <= quota) && granted()) {
        return Ok(());
    }
    Err(LimitError::Memory { what: what.to_string(), bytes })
}

fn container_quota() -> Option<f64> {
    std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_only_what_is_past_a_limit() {
        assert!(check_nodes(MAX_NODES).is_ok() && check_nodes(MAX_NODES + 1).is_err());
        assert!(check_dimension(MAX_DIMENSION).is_ok() && check_dimension(1 << 30).is_err());
        assert!(check_memory("a table", 1e8).is_ok());
        let message = check_memory("a table", 1e18).unwrap_err().to_string();
        assert!(message.starts_with("a table would take 1000000000.0 GB"), "{message}");
    }
}
