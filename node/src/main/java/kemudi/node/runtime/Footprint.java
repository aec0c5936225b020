package kemudi.node.runtime;

/// What some files take of a disk.
public record Footprint(long bytes, long inodes) {}
