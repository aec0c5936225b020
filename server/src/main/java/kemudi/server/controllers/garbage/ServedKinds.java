package kemudi.server.controllers.garbage;

import java.util.List;
import kemudi.model.object.ResourceType;

/// The kinds that the API serves, which change as CustomResourceDefinitions come and go.
public interface ServedKinds {
  /// Every kind that can be listed, watched and deleted, each stored object under one type only.
  List<ResourceType<?>> types();

  /// Tells of each change to [#types]. The listener does not block.
  void onChange(Runnable listener);
}
