package kemudi.server.traffic;

/// All that one API port keeps about its requests.
public record Traffic(Throttle throttle, RequestCounts counts, AuditLog audit) {}
