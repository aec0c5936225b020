package kemudi.node.pods.pressure;

import kemudi.model.settings.Setting;
import kemudi.model.settings.Threshold;
import kemudi.model.value.Quantity;

/// Something that a node can run short of, in the order in which shortages are dealt with.
public enum Signal {
  MEMORY("memory", "MemoryPressure"),
  DISK("ephemeral-storage", "DiskPressure"),
  INODES("inodes", "DiskPressure"),
  PIDS("pids", "PIDPressure");

  /// Upstream's name for it in messages and requests.
  final String resource;

  final String condition;

  Signal(String resource, String condition) {
    this.resource = resource;
    this.condition = condition;
  }

  Setting<Threshold> setting() {
    return switch (this) {
      case MEMORY -> Setting.EVICTION_MEMORY;
      case DISK -> Setting.EVICTION_DISK;
      case INODES -> Setting.EVICTION_INODES;
      case PIDS -> Setting.EVICTION_PIDS;
    };
  }

  boolean isOnDisk() {
    return this == DISK || this == INODES;
  }

  /// Whether pods can request it.
  boolean isInBytes() {
    return this == MEMORY || this == DISK;
  }

  Quantity quantity(long amount) {
    return isInBytes() ? Quantity.ofBytes(amount >> 10 << 10) : Quantity.of(amount);
  }
}
