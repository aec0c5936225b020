package kemudi.server.kinds.projects;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.openshift.user.User;
import kemudi.model.client.Verb;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;

/// The User `~`, which is whoever asks. The cluster keeps no list of users.
public final class UserRules implements KindRules.Computed<User> {
  @Override
  public ResourceType<User> type() {
    return User.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.GET).with(Trait.HIDDEN);
  }

  @Override
  public List<User> compute(String namespace) {
    return List.of();
  }

  @Override
  public Optional<User> compute(ObjectKey key, kemudi.server.auth.User caller) {
    return key.name().equals("~")
        ? Optional.of(User.TYPE.named(ObjectKey.cluster(caller.name())).withGroups(caller.groups()))
        : Optional.empty();
  }
}
