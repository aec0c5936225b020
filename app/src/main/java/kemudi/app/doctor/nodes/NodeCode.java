package kemudi.app.doctor.nodes;

import kemudi.app.doctor.report.Code;
import kemudi.app.doctor.report.Hop;

/// What can be wrong with one node.
public enum NodeCode implements Code {
  NODE_MISSING,
  NODE_NOT_READY,
  NODE_UNREACHABLE,
  CLOCK_WRONG;

  @Override
  public Hop hop() {
    return Hop.NODE;
  }
}
