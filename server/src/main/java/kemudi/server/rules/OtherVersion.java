package kemudi.server.rules;

import java.util.function.UnaryOperator;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;

/// A second version of a built-in kind. A manager owns fields as its own version names them, so
/// what a write takes from it shows only in that version.
///
/// @param convert gives an object in this version
public record OtherVersion(ResourceType<?> type, UnaryOperator<JsonObject> convert) {}
