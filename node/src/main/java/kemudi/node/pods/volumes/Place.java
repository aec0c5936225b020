package kemudi.node.pods.volumes;

import java.nio.file.Path;

/// Where one volume is on the machine.
///
/// @param ours whether we made it, and so may relabel it for SELinux
public record Place(Path path, boolean readOnly, boolean ours) {}
