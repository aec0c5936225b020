package kemudi.server.kinds.pod.volume;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import kemudi.model.api.core.AzureDiskVolumeSource;
import kemudi.model.api.core.FCVolumeSource;
import kemudi.model.api.core.FlockerVolumeSource;
import kemudi.model.api.core.HostPathVolumeSource;
import kemudi.model.api.core.ISCSIVolumeSource;
import kemudi.model.api.core.QuobyteVolumeSource;
import kemudi.model.json.JsonObject;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;

/// Checks the sources that name storage outside the pod. They are read as trees, because a
/// PersistentVolume has the same sources with nearly the same fields under other types.
public final class StorageSourceChecks {
  private static final Map<String, List<String>> REQUIRED =
      Map.ofEntries(
          Map.entry("awsElasticBlockStore", List.of("volumeID")),
          Map.entry("azureDisk", List.of("diskName", "diskURI")),
          Map.entry("azureFile", List.of("secretName", "shareName")),
          Map.entry("cephfs", List.of("monitors")),
          Map.entry("cinder", List.of("volumeID")),
          Map.entry("csi", List.of("driver")),
          Map.entry("flexVolume", List.of("driver")),
          Map.entry("gcePersistentDisk", List.of("pdName")),
          Map.entry("gitRepo", List.of("repository")),
          Map.entry("glusterfs", List.of("endpoints", "path")),
          Map.entry("hostPath", List.of("path")),
          Map.entry("iscsi", List.of("targetPortal", "iqn")),
          Map.entry("nfs", List.of("server", "path")),
          Map.entry("persistentVolumeClaim", List.of("claimName")),
          Map.entry("photonPersistentDisk", List.of("pdID")),
          Map.entry("portworxVolume", List.of("volumeID")),
          Map.entry("quobyte", List.of("volume")),
          Map.entry("rbd", List.of("monitors", "image")),
          Map.entry("scaleIO", List.of("gateway", "system", "volumeName")),
          Map.entry("storageos", List.of("volumeName")),
          Map.entry("vsphereVolume", List.of("volumePath")));

  private static final Map<String, Pattern> ISCSI_NAMES =
      Map.of(
          "iqn", Pattern.compile("iqn\\.\\d{4}-\\d{2}\\.[\\p{Alnum}.-]+(:[^,;*&$|\\s]+)$"),
          "eui", Pattern.compile("^eui.\\p{Alnum}{16}$"),
          "naa", Pattern.compile("^naa.\\p{Alnum}{32}$"));
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^\\]]*]|[^:\\[\\]]*):[^:]*");
  private static final Pattern RESERVED_OPTION =
      Pattern.compile("(?i)([^/]*\\.)?(kubernetes|k8s)\\.io(/.*)?");

  private StorageSourceChecks() {}

  /// Checks a source, given the name of its field, such as `nfs`, and its place.
  public static void validate(String type, JsonObject source, FieldErrors errors) {
    for (String field : REQUIRED.getOrDefault(type, List.of())) {
      if (source.string(field).isEmpty() && source.array(field).isEmpty()) {
        errors.at(field).required("");
      }
    }
    switch (type) {
      case "awsElasticBlockStore", "gcePersistentDisk" -> {
        long partition = source.integer("partition");
        errors.at("partition").requireInRange(partition == 0 ? null : partition, 1, 255);
      }
      case "azureDisk" -> azureDisk(new AzureDiskVolumeSource(source), errors);
      case "cinder" -> secretRef(source, errors);
      case "csi" -> driverName(source.string("driver"), errors.at("driver"));
      case "fc" -> fibreChannel(new FCVolumeSource(source), errors);
      case "flexVolume" ->
          source
              .object("options")
              .keys()
              .forEach(
                  key ->
                      errors
                          .at("options")
                          .key(key)
                          .require(
                              !RESERVED_OPTION.matcher(key).matches(),
                              key,
                              "kubernetes.io and k8s.io namespaces are reserved"));
      case "flocker" -> flocker(new FlockerVolumeSource(source), errors);
      case "gitRepo" -> PathChecks.descending(source.string("directory"), errors.at("directory"));
      case "hostPath" -> hostPath(new HostPathVolumeSource(source), errors);
      case "iscsi" -> iscsi(new ISCSIVolumeSource(source), errors);
      case "nfs" ->
          errors
              .at("path")
              .require(
                  source.string("path").startsWith("/"),
                  source.string("path"),
                  "must be an absolute path");
      case "quobyte" -> quobyte(new QuobyteVolumeSource(source), errors);
      case "storageos" -> {
        for (String field : List.of("volumeName", "volumeNamespace")) {
          if (!source.string(field).isEmpty()) {
            errors.at(field).requireName(source.string(field), NameRule.DNS_LABEL);
          }
        }
        secretRef(source, errors);
      }
      default -> {}
    }
  }

  private static void secretRef(JsonObject source, FieldErrors errors) {
    if (source.has("secretRef")) {
      errors.at("secretRef", "name").requireSet(source.object("secretRef").string("name"));
    }
  }

  /// The name of a CSI or device driver, in which case does not count.
  public static void driverName(String name, FieldErrors errors) {
    if (name.length() > 63) {
      errors.tooLong(63);
    }
    if (!name.isEmpty()) {
      NameRule.DNS_SUBDOMAIN
          .problems(name.toLowerCase(Locale.ROOT))
          .forEach(problem -> errors.invalid(name, problem));
    }
  }

  private static void hostPath(HostPathVolumeSource source, FieldErrors errors) {
    if (!source.path().isEmpty()) {
      errors
          .at("path")
          .require(!PathChecks.hasBacksteps(source.path()), source.path(), "must not contain '..'");
      errors
          .at("type")
          .requireOneOf(
              source.typeOr(""),
              "",
              "BlockDevice",
              "CharDevice",
              "Directory",
              "DirectoryOrCreate",
              "File",
              "FileOrCreate",
              "Socket");
    }
  }

  private static void azureDisk(AzureDiskVolumeSource disk, FieldErrors errors) {
    errors
        .at("cachingMode")
        .requireOneOf(disk.cachingModeOr("None"), "None", "ReadOnly", "ReadWrite");
    errors.at("kind").requireOneOf(disk.kindOr("Shared"), "Dedicated", "Managed", "Shared");
    boolean managed = disk.kindOr("").equals("Managed");
    if (!disk.diskURI().startsWith(managed ? "/subscriptions/" : "https://")) {
      errors
          .at("diskURI")
          .notSupported(
              disk.diskURI(),
              List.of(
                  managed
                      ? "/subscriptions/{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/{disk-id}"
                      : "https://{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd"));
    }
  }

  private static void fibreChannel(FCVolumeSource source, FieldErrors errors) {
    if (source.targetWWNs().isEmpty()) {
      if (source.wwids().isEmpty()) {
        errors.at("targetWWNs").required("must specify either targetWWNs or wwids, but not both");
      }
      return;
    }
    errors
        .at("targetWWNs")
        .require(
            source.wwids().isEmpty(),
            source.targetWWNs(),
            "targetWWNs and wwids can not be specified simultaneously");
    if (source.lun() == null) {
      errors.at("lun").required("lun is required if targetWWNs is specified");
    }
    errors.at("lun").requireInRange(source.lun(), 0, 255);
  }

  private static void flocker(FlockerVolumeSource source, FieldErrors errors) {
    if (source.json().isEmpty()) {
      errors.required("one of datasetName and datasetUUID is required");
    }
    errors.require(
        source.json().size() < 2,
        "resource",
        "datasetName and datasetUUID can not be specified simultaneously");
    errors
        .at("datasetName")
        .require(!source.datasetName().contains("/"), source.datasetName(), "must not contain '/'");
  }

  private static void iscsi(ISCSIVolumeSource source, FieldErrors errors) {
    if (!source.iqn().isEmpty()) {
      iscsiName(source.iqn(), errors.at("iqn"));
    }
    errors.at("lun").requireInRange(source.lun(), 0, 255);
    if ((source.chapAuthDiscovery() || source.chapAuthSession()) && source.secretRef() == null) {
      errors.at("secretRef").required("");
    }
    if (source.initiatorName() != null) {
      iscsiName(source.initiatorNameOr(""), errors.at("initiatorname"));
    }
  }

  private static void iscsiName(String name, FieldErrors errors) {
    Pattern form = ISCSI_NAMES.get(name.substring(0, Math.min(3, name.length())));
    if (form == null) {
      errors.invalid(name, "must be valid format starting with iqn, eui, or naa");
    } else {
      errors.require(form.matcher(name).find(), name, "must be valid format");
    }
  }

  private static void quobyte(QuobyteVolumeSource source, FieldErrors errors) {
    String form = "must be a host:port pair or multiple pairs separated by commas";
    if (source.registry().isEmpty()) {
      errors.at("registry").required(form);
    } else if (source.tenant().length() > 64) {
      errors.at("tenant").required("must be a UUID and may not exceed a length of 64 characters");
    } else {
      errors
          .at("registry")
          .require(
              Arrays.stream(source.registry().split(",", -1))
                  .allMatch(HOST_AND_PORT.asMatchPredicate()),
              source.registry(),
              form);
    }
  }
}
