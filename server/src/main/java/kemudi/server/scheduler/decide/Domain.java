package kemudi.server.scheduler.decide;

/// The nodes that have one value of one label: a zone, a rack, or a single host.
record Domain(String key, String value) {
  boolean contains(Host host) {
    return value.equals(host.node().labels().get(key));
  }
}
