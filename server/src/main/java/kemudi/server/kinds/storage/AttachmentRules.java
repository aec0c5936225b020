package kemudi.server.kinds.storage;

import java.util.List;
import kemudi.model.api.core.PersistentVolumeSpec;
import kemudi.model.api.storage.VolumeAttachment;
import kemudi.model.api.storage.VolumeAttachmentSpec;
import kemudi.model.api.storage.VolumeAttachmentStatus;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// The VolumeAttachment kind.
final class AttachmentRules implements KindRules<VolumeAttachment> {
  private static final int MOST_METADATA_BYTES = 256 << 10;
  private static final int LONGEST_MESSAGE = 1024;

  @Override
  public ResourceType<VolumeAttachment> type() {
    return VolumeAttachment.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(
        Trait.RETURNS_DELETED, Trait.VERSION_REQUIRED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public VolumeAttachment withDefaults(VolumeAttachment attachment) {
    return attachment.spec().source().inlineVolumeSpec() == null
        ? attachment
        : attachment.editSpec(
            spec ->
                spec.editSource(
                    source -> source.editInlineVolumeSpec(VolumeSpecs::withSourceDefaults)));
  }

  @Override
  public void validate(VolumeAttachment attachment, FieldErrors errors) {
    VolumeAttachmentSpec spec = attachment.spec();
    Csi.driverName(spec.attacher(), errors.at("spec", "attacher"));
    errors.at("spec", "nodeName").requireName(spec.nodeName(), NameRule.DNS_SUBDOMAIN);
    String name = spec.source().persistentVolumeName();
    PersistentVolumeSpec inline = spec.source().inlineVolumeSpec();
    FieldErrors at = errors.at("spec", "source");
    String choice = "must specify exactly one of inlineVolumeSpec and persistentVolumeName";
    if (name != null && inline != null) {
      at.forbidden(choice);
    } else if (inline != null) {
      VolumeSpecs.validateInline(inline, at.at("inlineVolumeSpec"));
    } else if (name == null) {
      at.required(choice);
    } else if (name.isEmpty()) {
      at.at("persistentVolumeName").required("must specify non empty persistentVolumeName");
    }
    if (name != null) {
      at.at("persistentVolumeName").requireName(name, NameRule.DNS_SUBDOMAIN);
    }
  }

  @Override
  public void validateUpdate(
      VolumeAttachment attachment, VolumeAttachment old, FieldErrors errors) {
    errors.at("spec").requireUnchanged(attachment.spec(), old.spec());
  }

  @Override
  public List<String> warnings(VolumeAttachment attachment) {
    return Csi.warning(type());
  }

  @Override
  public List<Subresource<VolumeAttachment>> subresources() {
    return List.of(
        Subresource.<VolumeAttachment>status(
                (attachment, _, errors) -> status(attachment.status(), errors.at("status")))
            .merging(
                (attachment, _, _) -> attachment.editStatus(AttachmentRules::withoutErrorCodes)));
  }

  /// Drops a field whose feature is off in this version.
  private static VolumeAttachmentStatus withoutErrorCodes(VolumeAttachmentStatus status) {
    return new VolumeAttachmentStatus(
        status
            .json()
            .map(
                (field, value) ->
                    field.endsWith("Error")
                        ? status.json().object(field).without("errorCode")
                        : value));
  }

  private static void status(VolumeAttachmentStatus status, FieldErrors errors) {
    if (Parameters.bytes(status.attachmentMetadata()) > MOST_METADATA_BYTES) {
      errors.at("attachmentMetadata").tooLong(MOST_METADATA_BYTES);
    }
    errors
        .at("attachError", "message")
        .requireAtMostBytes(status.attachErrorOrEmpty().message(), LONGEST_MESSAGE);
    errors
        .at("detachError", "message")
        .requireAtMostBytes(status.detachErrorOrEmpty().message(), LONGEST_MESSAGE);
  }

  @Override
  public List<Column<VolumeAttachment>> columns() {
    return List.of(
        Column.objectName(),
        Column.<VolumeAttachment>text("Attacher", each -> each.spec().attacher())
            .declaredAs("string", "name"),
        Column.text("PV", each -> each.spec().source().persistentVolumeNameOr("")),
        Column.text("Node", each -> each.spec().nodeName()),
        Column.flag("Attached", each -> each.status().attached()),
        Column.age());
  }
}
