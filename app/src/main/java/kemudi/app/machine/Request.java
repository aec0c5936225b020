package kemudi.app.machine;

import java.nio.file.Path;
import java.util.Optional;
import kemudi.model.net.IpAddress;

/// What one `up` or `join` asks for. Whatever is empty stays as it is, or at a first start takes
/// its default.
public record Request(
    boolean noNode,
    Optional<String> name,
    Optional<IpAddress> nodeIp,
    Optional<Path> dataFolder,
    Config config) {}
