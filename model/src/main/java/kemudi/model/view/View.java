package kemudi.model.view;

import kemudi.model.json.JsonObject;

/// A typed window on a JSON object.
public interface View {
  JsonObject json();
}
