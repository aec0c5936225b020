package kemudi.server.rules;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import kemudi.model.client.Verb;
import kemudi.model.value.NameRule;

/// The plain facts about a kind, built up from [#USUAL].
///
/// @param singular "" for the kind in lower case
/// @param listKind "" for the kind and `List`
public record Traits(
    NameRule nameRule,
    Set<Verb> verbs,
    List<String> shortNames,
    List<String> categories,
    String singular,
    String listKind,
    Set<Trait> flags) {
  /// Every verb, and names that are DNS subdomains.
  public static final Traits USUAL =
      new Traits(
          NameRule.DNS_SUBDOMAIN, Set.of(Verb.values()), List.of(), List.of(), "", "", Set.of());

  public Traits named(NameRule rule) {
    return new Traits(rule, verbs, shortNames, categories, singular, listKind, flags);
  }

  public Traits only(Verb... allowed) {
    return new Traits(nameRule, Set.of(allowed), shortNames, categories, singular, listKind, flags);
  }

  public Traits shortNames(String... names) {
    return new Traits(nameRule, verbs, List.of(names), categories, singular, listKind, flags);
  }

  public Traits inCategories(String... names) {
    return new Traits(nameRule, verbs, shortNames, List.of(names), singular, listKind, flags);
  }

  public Traits called(String singularName, String kindOfList) {
    return new Traits(nameRule, verbs, shortNames, categories, singularName, kindOfList, flags);
  }

  public Traits with(Trait... more) {
    Set<Trait> all = EnumSet.noneOf(Trait.class);
    all.addAll(flags);
    Collections.addAll(all, more);
    return new Traits(
        nameRule,
        verbs,
        shortNames,
        categories,
        singular,
        listKind,
        Collections.unmodifiableSet(all));
  }

  public boolean has(Trait trait) {
    return flags.contains(trait);
  }
}
