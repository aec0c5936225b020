package kemudi.app.doctor.nodes;

import kemudi.app.doctor.report.Code;
import kemudi.app.doctor.report.Hop;

/// What can be wrong with one node.
public enum NodeCode implements Code {
  NODE_MISSING,
  NODE_NOT_READY,
  NODE_UNREACHABLE,
  NODE_PRESSURE,
  NODE_ADDRESS_SHARED,
  NODE_WITHOUT_RANGE,
  CLOCK_WRONG,
  DISK_FULL,
  DISK_READ_ONLY,
  CERTIFICATE_EXPIRING,
  RANGE_OVERLAPS_ROUTE,
  CONNTRACK_FULL;

  @Override
  public Hop hop() {
    return Hop.NODE;
  }
}
