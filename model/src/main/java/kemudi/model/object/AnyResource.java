package kemudi.model.object;

import kemudi.model.json.JsonObject;

/// An object of a kind that has no generated view.
public record AnyResource(ResourceType<AnyResource> resourceType, JsonObject json)
    implements Resource<AnyResource> {}
