package kemudi.server.join;

import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.join.Application;
import kemudi.model.join.Grant;
import kemudi.model.join.Greeting;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Prospect;
import kemudi.model.join.Renewal;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.value.Times;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Decides who becomes a node, and certifies its key. Each refusal is a [Problem].
public final class Enrolment {
  private static final Logger LOG = LoggerFactory.getLogger(Enrolment.class);

  private final ServerContext context;
  private final Function<User, Client> clients;
  private final Supplier<List<String>> serverNames;
  private final Supplier<Map<String, IpAddress>> servers;

  /// Takes a way to act as a user, the names and addresses that the API's certificate has now, and
  /// the servers by name, where there can be several.
  public Enrolment(
      ServerContext context,
      Function<User, Client> clients,
      Supplier<List<String>> serverNames,
      Supplier<Map<String, IpAddress>> servers) {
    this.servers = servers;
    this.context = context;
    this.clients = clients;
    this.serverNames = serverNames;
  }

  Greeting greeting() {
    return new Greeting(context.authority().pem(), context.timers().instant());
  }

  Prospect trial(Application application, IpAddress source) {
    vet(application, source);
    register(application, call -> call.withParameter("dryRun", "All"));
    Settings settings = Settings.of(context.client().find(ConfigMap.TYPE, Settings.KEY));
    return new Prospect(
        context.config().network(), settings.get(Setting.REGISTRY) == Provider.BUILT_IN);
  }

  Grant admit(Application application, IpAddress source) {
    List<String> hosts = vet(application, source);
    PublicKey key = Pem.publicKey(application.publicKey());
    Node node = register(application, call -> call);
    LOG.info("node {} joined from {}", node.name(), source);
    return grant(new Member(node.name(), node.uid()), key, application.address(), hosts);
  }

  Grant renew(Renewal renewal, IpAddress source) {
    Problem stranger =
        new Problem(
            "not-a-node",
            "The server did not give this machine its certificate",
            "Run `kemudi reset --yes` here, and join again.");
    if (!renewal.isGenuine(context.authority().certificate())) {
      throw stranger;
    }
    X509Certificate old = Pem.certificate(renewal.certificate());
    Subject subject = Subject.of(old);
    Member member = Member.of(subject.user(), subject.groups()).orElseThrow(() -> stranger);
    member.requireCurrent(context.client());
    return grant(
        member,
        old.getPublicKey(),
        renewal.address(),
        servingNames().of(member.name(), renewal.address(), source));
  }

  private List<String> vet(Application application, IpAddress source) {
    requireVacancy(application);
    // A server need have no Node, and deleting one of its name removes it from the cluster.
    if (servers.get().containsKey(application.name())) {
      throw new Problem(
          "name-taken",
          "The name " + application.name() + " is taken: the cluster has a server of that name",
          "Choose another with --node-name.");
    }
    return servingNames().of(application.name(), application.address(), source);
  }

  /// Throws unless the token is good and the name free.
  void requireVacancy(Application application) {
    new JoinTokens(context).check(JoinToken.parse(application.token()));
    if (context.client().find(Node.TYPE, ObjectKey.cluster(application.name())).isPresent()) {
      throw nameTaken(application.name());
    }
  }

  /// Making the Node is what claims its name. It is made as the node, which may not give itself
  /// every label.
  private Node register(Application application, UnaryOperator<Call> manner) {
    Node node =
        Node.TYPE
            .named(ObjectKey.cluster(application.name()))
            .editMetadata(
                metadata ->
                    metadata
                        .withLabels(application.labels())
                        .putInAnnotations(
                            Workers.JOINED, Times.seconds(context.timers().instant())))
            .editSpec(spec -> spec.withTaints(application.taints()))
            .editStatus(
                status ->
                    status.addToAddresses(
                        NodeAddress.EMPTY
                            .withType("InternalIP")
                            .withAddress(application.address().toString())));
    try {
      return new Node(
          clients
              .apply(User.node(node.name()))
              .send(
                  manner.apply(
                      Call.of(Verb.CREATE, Node.TYPE, ObjectKey.cluster(""))
                          .withBody(node.json()))));
    } catch (ApiException e) {
      throw e.isAlreadyExists()
          ? nameTaken(node.name())
          : new Problem(
              "node-refused",
              "The API refused the node: " + e.getMessage(),
              "Mend its name or config file; labels such as a role are set afterwards, with `kubectl label node`.",
              e);
    }
  }

  private static Problem nameTaken(String name) {
    return new Problem(
        "name-taken",
        "The name " + name + " is taken: the cluster already has a node of that name",
        "Choose another with --node-name, or if that machine is gone for good, run `kubectl delete node "
            + name
            + "` first.");
  }

  private ServingNames servingNames() {
    return new ServingNames(
        Stream.concat(
                serverNames.get().stream(),
                servers.get().values().stream().map(IpAddress::toString))
            .toList(),
        context.client().list(Node.TYPE, Query.ALL).items(),
        context.config().network());
  }

  private Grant grant(Member member, PublicKey key, IpAddress address, List<String> hosts) {
    CertificateAuthority authority = context.authority();
    return new Grant(
        authority.certifyClient(member.client(), key),
        authority.certifyServer(member.serving(), key, hosts),
        address,
        context.config().network());
  }
}
