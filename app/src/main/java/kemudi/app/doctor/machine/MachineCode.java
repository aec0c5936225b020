package kemudi.app.doctor.machine;

import kemudi.app.doctor.report.Code;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Hop;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.machine.Machine;
import kemudi.model.lifecycle.Problem;

/// What can be wrong with the machine that doctor runs on.
public enum MachineCode implements Code {
  MACHINE_NOT_SET_UP,
  MACHINE_DATA_DAMAGED,
  MACHINE_PROGRAM_MISSING,
  MACHINE_KERNEL_UNFIT,
  MACHINE_ADDRESS_LOST,
  MACHINE_PORT_TAKEN,
  MACHINE_FIREWALL,
  DAEMON_STOPPED,
  DAEMON_CRASHED,
  DAEMON_SILENT,
  RUNTIME_DOWN,
  STORE_UNAVAILABLE,
  WORKER_CUT_OFF,
  WORKER_REMOVED;

  @Override
  public Hop hop() {
    return Hop.NODE;
  }

  Finding on(Machine machine, String cause, String fix) {
    return at(suspect(machine), cause, fix);
  }

  Finding on(Machine machine, Problem problem) {
    return on(machine, problem.what() + ".", problem.nextStep());
  }

  static Suspect suspect(Machine machine) {
    return new Suspect("node", "", machine.name());
  }
}
