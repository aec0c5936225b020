package kemudi.server.controllers.images;

import kemudi.model.api.core.Namespace;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;

/// Lets everyone read the streams, images and templates of namespace `openshift`, once an
/// administrator has made it.
public final class SharedNamespace implements Component {
  private static final ObjectKey NAMESPACE = ObjectKey.cluster("openshift");
  private static final RoleBinding VIEWERS =
      RoleBinding.TYPE
          .named(new ObjectKey(NAMESPACE.name(), "shared-resource-viewers"))
          .withRoleRef(
              RoleRef.EMPTY
                  .withApiGroup(RoleBinding.TYPE.group())
                  .withKind("ClusterRole")
                  .withName("shared-resource-viewer"))
          .addToSubjects(
              Subject.EMPTY
                  .withApiGroup(RoleBinding.TYPE.group())
                  .withKind("Group")
                  .withName(User.AUTHENTICATED));

  private final ServerContext context;
  private final WorkQueue<ObjectKey> queue;

  public SharedNamespace(ServerContext context) {
    this.context = context;
    this.queue = new WorkQueue<>("shared namespace", context.timers());
  }

  @Override
  public void start() {
    Informer<Namespace> namespaces = context.informers().of(Namespace.TYPE);
    namespaces.onChange(
        namespace -> {
          if (namespace.key().equals(NAMESPACE)) {
            queue.add(NAMESPACE);
          }
        });
    queue.serve(
        1,
        key -> {
          if (namespaces.find(key).filter(namespace -> !namespace.isDeleting()).isPresent()) {
            context.client().createIfAbsent(VIEWERS);
          }
          return Next.DONE;
        });
  }

  @Override
  public void close() {
    queue.close();
  }
}
