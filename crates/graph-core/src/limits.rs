//! Bounds on sizes and on memory, so that what cannot work is refused before it starts.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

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
        "{what} would take {}, which is past the limit of the memory this process may use ({} is left)",
        size(*bytes),
        size(*left)
    )]
    Memory { what: String, bytes: f64, left: f64 },
}

fn size(bytes: f64) -> String {
    if bytes < 1e9 { format!("{:.0} MB", bytes / 1e6) } else { format!("{:.1} GB", bytes / 1e9) }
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
pub fn check_memory(what: impl std::fmt::Display, bytes: f64) -> Result<(), LimitError> {
    const NOT_WORTH_ASKING: f64 = 8e6;
    match (bytes > NOT_WORTH_ASKING).then(memory_left) {
        Some(left) if bytes > left => {
            Err(LimitError::Memory { what: what.to_string(), bytes, left })
        }
        _ => Ok(()),
    }
}

/// The bytes that this process may still take: within the machine, within its control group (as
/// containers, Slurm and systemd set one), and within `ulimit -v`.
pub fn memory_left() -> f64 {
    let asked = || {
        let (pid, mut system) = (sysinfo::get_current_pid().ok()?, System::new().ok()?);
        system.refresh_memory();
        let own_memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, own_memory);
        let process = system.process(pid)?;
        let limits_and_uses = [
            Some((system.total_memory() + system.free_swap(), process.memory())),
            // A group's free memory would count its cache of files as used.
            process.cgroup_limits().map(|group| (group.total_memory + group.free_swap, group.rss)),
            address_limit().map(|limit| (limit, process.virtual_memory())),
        ];
        limits_and_uses.into_iter().flatten().map(|(limit, used)| limit.saturating_sub(used)).min()
    };
    asked().map_or(f64::INFINITY, |bytes| bytes as f64)
}

/// The bytes that `ulimit -v` allows, if it is set.
pub fn address_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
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
