package kemudi.model.http;

import java.util.Optional;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Subject;

/// The two ends of a connection, and who its client certificate says is calling.
public record Peer(IpAddress source, IpAddress called, Optional<Subject> certified) {}
