package kemudi.model.client;

import java.util.List;

/// The objects of a list, and the revision at which they were so.
public record Listing<T>(List<T> items, String resourceVersion) {}
