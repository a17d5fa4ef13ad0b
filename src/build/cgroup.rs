//! The memory limit that Linux sets for this process, as under Slurm, systemd or a container.
//!
//! `sysinfo` finds no limit if a group on the way lacks the memory controller, and ignores `memory.high`.

use std::fs;
use std::path::Path;

/// The lowest limit of the process' own group and of those above it.
pub(super) fn memory_limit() -> Option<u64> {
    lowest_limit(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

/// `memberships` has a line `ID:CONTROLLERS:GROUP` for each tree. That of version 2 names none.
fn lowest_limit(memberships: &str, mount: &Path) -> Option<u64> {
    let limit_in_tree = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let files: &[&str] = match controllers {
            "" => &["memory.max", "memory.high"],
            _ if controllers.split(',').any(|it| it == "memory") => &["memory.limit_in_bytes"],
            _ => return None,
        };
        // A container may have its own group mounted as the root. The folders below are missing then.
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let paths = itertools::iproduct!(groups, files)
            .map(|(group, file)| mount.join(controllers).join(group).join(file));
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    };
    memberships.lines().filter_map(limit_in_tree).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, value) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{value}\n")).unwrap();
        }
        lowest_limit(memberships, mount.path())
    }

    #[test]
    fn version_2_has_the_lowest_limit_on_the_way_up() {
        let tree = [
            ("jobs/memory.max", "900"),
            ("jobs/7/memory.max", "500"),
            ("jobs/7/step/memory.max", "max"),
            ("jobs/7/step/task/cgroup.procs", "1"),
            ("jobs/8/memory.high", "100"),
        ];
        assert_eq!(limit("0::/jobs/7/step/task\n", &tree), Some(500));
        assert_eq!(limit("0::/jobs/8\n", &tree), Some(100));
        assert_eq!(limit("0::/\n", &tree), None);
    }

    #[test]
    fn version_1_follows_the_memory_controller() {
        let tree = [
            ("memory/memory.limit_in_bytes", "800"),
            ("memory/job:7/memory.limit_in_bytes", "500"),
            ("memory/job:7/step/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/other/memory.limit_in_bytes", "100"),
        ];
        assert_eq!(limit("5:cpu:/other\n4:memory:/job:7/step\n0::/\n", &tree), Some(500));
        assert_eq!(limit("4:memory:/docker/hidden\n", &tree), Some(800));
    }
}
