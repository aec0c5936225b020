package kemudi.node.registry.access;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.client.Client;
import kemudi.model.lifecycle.Timers;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Repository;

/// Decides who may use which repository.
public final class Access {
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9-]{1,63}");

  private final ImageStore store;
  private final Reviews reviews;

  public Access(ImageStore store, Client client, Timers timers) {
    this.store = store;
    this.reviews = new Reviews(client, timers);
  }

  /// Whose token this is. Refuses one that the cluster does not accept.
  public Caller logIn(String token) {
    return new Caller.User(
        reviews
            .user(token)
            .orElseThrow(
                () ->
                    Code.UNAUTHORIZED.because(
                        "the password is not a token of this cluster, or it has expired: log in again with a cluster token as the password")));
  }

  /// A repository with its owner: the one that it has, or the one that a first push would give it.
  public Repository repository(RepositoryName name) throws IOException {
    return find(name)
        .orElseGet(
            () ->
                name.prefix()
                    .filter(NAMESPACE.asMatchPredicate())
                    .flatMap(
                        prefix ->
                            reviews
                                .namespaceUid(prefix)
                                .map(uid -> new Repository(name, prefix, uid)))
                    .orElse(Repository.shared(name)));
  }

  /// A stored repository. One whose namespace has been deleted is deleted here, before anyone sees
  /// it, so that a later namespace of that name cannot come by its images.
  public Optional<Repository> find(RepositoryName name) throws IOException {
    Optional<Repository> stored = store.find(name);
    if (stored.isPresent() && isOrphan(stored.get())) {
      store.deleteRepository(stored.get());
      return Optional.empty();
    }
    return stored;
  }

  /// All that hold an image, as [#find] sees them.
  public List<Repository> repositories() throws IOException {
    List<Repository> found = new ArrayList<>();
    for (Repository repository : store.repositories()) {
      find(repository.name()).ifPresent(found::add);
    }
    return found;
  }

  private boolean isOrphan(Repository repository) {
    return !repository.namespaceUid().isEmpty()
        && !reviews
            .namespaceUid(repository.namespace())
            .equals(Optional.of(repository.namespaceUid()));
  }

  public boolean allows(Caller caller, Action action, Repository repository) {
    boolean open = action == Action.PULL && repository.isShared();
    return switch (caller) {
      case Caller.ContainerRuntime _ -> action == Action.PULL;
      case Caller.Anonymous(boolean local) -> local && open;
      case Caller.User(UserInfo user) ->
          open || reviews.allows(user, action, repository.namespace(), streamName(repository));
    };
  }

  /// Returns the repository if the caller may do this, and else refuses with the reason.
  public Repository require(Caller caller, Action action, RepositoryName name) throws IOException {
    if (caller instanceof Caller.ContainerRuntime) {
      if (action != Action.PULL) {
        throw Code.UNAUTHORIZED.because("the container runtime may only pull");
      }
      return store.find(name).orElse(Repository.shared(name)); // its pod has had a verdict
    }
    Repository repository = repository(name);
    if (allows(caller, action, repository)) {
      return repository;
    }
    if (!(caller instanceof Caller.User(UserInfo user))) {
      throw Code.UNAUTHORIZED.because(
          "log in to " + action.phrase() + " " + name + ", with a cluster token as the password");
    }
    throw Code.DENIED.because(
        user.username()
            + " may not "
            + action.phrase()
            + " "
            + name
            + (repository.isShared()
                ? ", which is shared because it is not named NAMESPACE/NAME after a namespace that existed at its first push: use a name in your namespace, or ask an administrator"
                : ": that takes `"
                    + action.verb()
                    + "` on imagestreams/layers.image.openshift.io in namespace "
                    + repository.namespace()));
  }

  /// Refuses all but those who may delete from every repository.
  public void requireAdministrator(Caller caller) {
    if (!(caller instanceof Caller.User(UserInfo user))) {
      throw Code.UNAUTHORIZED.because(
          "log in as an administrator, with a cluster token as the password");
    }
    if (!reviews.allows(user, Action.DELETE, "", "")) {
      throw Code.DENIED.because(
          user.username() + " may not change every repository: ask an administrator");
    }
  }

  /// The pods of a namespace may run what a repository holds if it is shared or their own, or if
  /// RBAC lets the namespace's default service account pull it.
  public Verdict verdict(String namespace, RepositoryName name) throws IOException {
    Repository repository = repository(name);
    return new Verdict(
        refusal(namespace, repository), repository.namespaceUid(), store.find(name).isPresent());
  }

  private Optional<String> refusal(String namespace, Repository repository) {
    if (repository.namespace().equals(namespace)) {
      return Optional.empty();
    }
    String group = "system:serviceaccounts:" + namespace;
    UserInfo account =
        UserInfo.EMPTY
            .withUsername("system:serviceaccount:" + namespace + ":default")
            .withGroups(List.of("system:serviceaccounts", group, "system:authenticated"));
    if (allows(new Caller.User(account), Action.PULL, repository)) {
      return Optional.empty();
    }
    return Optional.of(
        "repository "
            + repository.name()
            + " belongs to namespace "
            + repository.namespace()
            + ", and pods of namespace "
            + namespace
            + " may not pull from it. To allow it: kubectl -n "
            + repository.namespace()
            + " create rolebinding "
            + namespace
            + "-pulls --clusterrole=system:image-puller --group="
            + group);
  }

  /// The name that a rule's `resourceNames` must list: `web` for `team/web`.
  private static String streamName(Repository repository) {
    String name = repository.name().text();
    return repository.isShared() ? name : name.substring(repository.namespace().length() + 1);
  }
}
